"""Runs `verify` as a user would, and measures it from outside."""

import compileall
import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import psutil

from .. import profiles
from ..findings import Row, Table

VERIFY = sys.executable, "-m", "verify"
IMPORT_SYMPY = sys.executable, "-c", "import sympy"
WATCH_SECONDS = 0.2
MEGABYTES_ALLOWED = 500


@dataclass(frozen=True)
class Run:
    seconds: float
    work: float  # processor time, of the command and its workers
    megabytes: float  # the most that any one process held


@dataclass(frozen=True)
class Check:
    run: Run
    report: Path
    results: list[dict[str, Any]]

    @property
    def verdicts(self) -> dict[str, list[str]]:
        """Of each claim, and then of its steps."""
        return {each["id"]: [goal["verdict"] for goal in (each, *each["steps"])] for each in self.results}

    @property
    def searched(self) -> set[str]:
        """The ids of the results that did not come from the cache."""
        return {each["id"] for each in self.results if not each["cached"]}

    def citing(self, name: str) -> set[str]:
        """The ids of the results with a certificate that cites this one."""
        return {
            each["id"]
            for each in self.results
            if any(name in goal["certificate"]["citations"] for goal in (each, *each["steps"]) if "certificate" in goal)
        }


def run(command: Sequence[str], folder: Path, *, cache: Path | None = None, statuses: Sequence[int] = (0,)) -> Run:
    """It works in `folder`. Any other exit status is an error, since a command that fails early would seem fast."""
    _compile()
    environment = os.environ | {"VERIFY_CACHE": str(cache or mkdtemp(dir=folder))}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    sizes, ended, start = [0], threading.Event(), time.perf_counter()
    with psutil.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as child:
        threading.Thread(target=_watch, args=(child, sizes, ended), daemon=True).start()
        try:
            errors = child.stderr.read().decode(errors="replace")
            _, status, usage = os.wait4(child.pid, 0)
        finally:
            ended.set()
    seconds = time.perf_counter() - start
    if (code := os.waitstatus_to_exitcode(status)) not in statuses:
        raise RuntimeError(f"{' '.join(command[1:])} ended with status {code}. {errors[-500:]}")
    return Run(seconds, usage.ru_utime + usage.ru_stime, max(sizes) / 1e6)


def check(arguments: Sequence[str], folder: Path, *, cache: Path | None = None) -> Check:
    report = Path(mkdtemp(dir=folder)) / "report.json"
    measured = run([*VERIFY, "check", *arguments, "--output", str(report)], folder, cache=cache, statuses=(0, 1))
    return Check(measured, report, json.loads(report.read_bytes())["results"])


def profile(arguments: Sequence[str], folder: Path) -> Table:
    stacks = Path(mkdtemp(dir=folder)) / "stacks.txt"
    run([*profiles.spy(stacks), *VERIFY, *arguments], folder, statuses=(0, 1))
    return profiles.of_stacks(stacks.read_text(encoding="utf-8").splitlines())


def memory_row(what: str, runs: Sequence[Run]) -> Row:
    peak = max(each.megabytes for each in runs)
    return Row(f"Peak memory of one process, {what}", peak, MEGABYTES_ALLOWED, "MB", "allowed", most=1)


@cache
def _compile() -> None:
    """As an installation does."""
    for package in ("verify", "verify.proofs"):
        compileall.compile_dir(str(files(package)), quiet=1)


def _watch(process: psutil.Process, sizes: list[int], ended: threading.Event) -> None:
    while not ended.wait(WATCH_SECONDS):
        with suppress(psutil.Error):
            sizes.append(max(each.memory_info().rss for each in (process, *process.children(recursive=True))))
