"""The command line and the ini file, to the limits of a run. The command line wins."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import pytest

from verify.engine import BadOption, Options

Number = TypeVar("Number", int, float)


@dataclass(frozen=True)
class Settings:
    options: Options
    only_refuted_fails: bool


def read_settings(config: pytest.Config) -> Settings:
    fail_on = _text(config, "fail_on").lower()
    try:
        if fail_on not in ("", "undecided", "refuted"):
            raise BadOption("fail_on", "undecided or refuted")
        options = Options(
            seed=_number(config, "seed", int, Options.seed),
            timeout=_number(config, "timeout", float, Options.timeout),
            preamble=_preamble(config),
        )
    except BadOption as error:
        name = f"verify_{error.name}"
        spelling = f"--{name.replace('_', '-')}" if _typed(config, error.name) else name
        raise pytest.UsageError(f"{spelling} must be {error.demand}, not {_text(config, error.name)!r}") from None
    if hasattr(config, "workerinput"):  # xdist already uses the cores
        options = replace(options, jobs=1)
    return Settings(options, fail_on == "refuted")


def _typed(config: pytest.Config, name: str) -> str:
    return str(config.getoption(f"verify_proofs_{name}", None) or "")


def _text(config: pytest.Config, name: str) -> str:
    try:
        return _typed(config, name) or str(config.getini(f"verify_{name}"))
    except TypeError as error:  # a native TOML table holds something other than a string
        raise pytest.UsageError(str(error)) from None


def _number(config: pytest.Config, name: str, kind: Callable[[str], Number], default: Number) -> Number:
    try:
        return kind(text) if (text := _text(config, name)) else default
    except ValueError:
        raise BadOption(name, "a whole number" if kind is int else "a number") from None


def _preamble(config: pytest.Config) -> Path | None:
    if not (name := _text(config, "preamble")):
        return None
    folder = (
        config.inipath.parent if config.inipath and not _typed(config, "preamble") else config.invocation_params.dir
    )
    if not (folder / name).is_file():
        raise BadOption("preamble", "a file that exists")
    return folder / name
