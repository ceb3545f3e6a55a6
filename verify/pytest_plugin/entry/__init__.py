"""What pytest loads in every run. It imports nothing of `verify`, a name that may be a user's own, until asked."""

from collections.abc import Generator

import pytest

SWITCHES = "--verify", "--verify-proofs"  # the second is for a project that has an option with the first name
SWITCH_NAME = "verify_proofs_enabled"
SETTINGS = {
    "timeout": ("SECONDS", "time limit for each result"),
    "seed": ("N", "seed of the random trials"),
    "preamble": ("FILE", "macros for a chapter that has no preamble"),
    "fail-on": ("undecided|refuted", "with `refuted`, an undecided, unsupported or unreadable result is skipped"),
}


def pytest_addoption(parser: pytest.Parser, pluginmanager: pytest.PytestPluginManager) -> None:
    for name, (_, purpose) in SETTINGS.items():
        parser.addini(f"verify_{name.replace('-', '_')}", f"With --verify: {purpose}", default="")
    # pytest has marked every package of this distribution for assertion rewriting, and has no public way back.
    getattr(pluginmanager.rewrite_hook, "_must_rewrite", set()).discard("verify")


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(parser: pytest.Parser, args: list[str]) -> Generator[None, object, object]:
    """Options are added late, and only if they are typed or help is wanted, so that a project's own come first."""
    loaded = yield
    wants_help = not {"-h", "--help"}.isdisjoint(args)
    if wants_help or any(each.startswith(("--verify", "@")) for each in args):
        group = parser.getgroup("verify-proofs", "checking inequality proofs")
        typed = {each.partition("=")[0] for each in _unknown(parser, args)}

        def is_wanted(option: str) -> bool:
            return option in (_unknown(parser, [option, *args]) if wants_help else typed)

        if switches := list(filter(is_wanted, SWITCHES)):
            purpose = "collect each result of Python suites and of .tex, .md and .qmd documents as a test"
            group.addoption(*switches, action="store_true", dest=SWITCH_NAME, help=purpose)
        for name, (metavar, purpose) in SETTINGS.items():
            if is_wanted(option := f"--verify-{name}"):
                group.addoption(option, dest=f"verify_proofs_{name.replace('-', '_')}", metavar=metavar, help=purpose)
    return loaded


def _unknown(parser: pytest.Parser, args: list[str]) -> list[str]:
    try:
        return parser.parse_known_and_unknown_args(args)[1]
    except pytest.UsageError:  # if the fault is the user's, pytest's own parsing reports it
        return []


def pytest_configure(config: pytest.Config) -> None:
    if not config.getoption(SWITCH_NAME, False):
        return
    try:
        from verify.pytest_plugin.hooks import Plugin
    except ImportError as error:
        raise pytest.UsageError(
            f"cannot load the verify package: {error}. A module of your own that is named verify would hide it."
        ) from None
    config.pluginmanager.register(Plugin(config))
