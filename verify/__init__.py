"""Checks inequality proofs: each step gets an exact certificate, a certified counterexample, or `undecided`.

This module offers the language of `verify.symbolic`, `check`, `probe`, `replay` and the types of `verify.results`.
They load on first use, so that importing the kernel brings in no SymPy and no search.

terms, properties    what statements are, and what they mean (trusted)
kernel, certifier    the checks behind `proved` and `refuted` (trusted)
printing             terms as text
symbolic             the language that lemmas are written in
reader               LaTeX and Markdown documents
prover, refuter      the searches for certificates and for counterexamples
results, report      what was found, and how it is shown
evidence, script     certificates as JSON, and counterexamples as SymPy scripts
engine, cli          scheduling under time limits, and the command
probing              whether hypotheses are needed and constants sharp; repairs and mutants
model                certified constants of a user's own F and f
notebook             rich display in Jupyter, and the `%%verify` cell
classroom            grading, and find-the-error sheets
pytest_plugin        `pytest --verify`
proofs, exercises    the bundled library, and exercises with their solutions

PYTEST_DONT_REWRITE: pytest would otherwise warn when it starts after this module was imported.
"""

import importlib
import importlib.util
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from verify.engine import check as check
    from verify.engine import replay as replay
    from verify.probing import probe as probe
    from verify.results import Certificate as Certificate
    from verify.results import Counterexample as Counterexample
    from verify.results import Outcome as Outcome
    from verify.results import Problem as Problem
    from verify.results import Report as Report
    from verify.results import Result as Result
    from verify.results import Status as Status
    from verify.results import Trials as Trials
    from verify.results import Verdict as Verdict
    from verify.symbolic import *  # noqa: F403
else:
    _RESULTS = "Certificate", "Counterexample", "Outcome", "Problem", "Report", "Result", "Status", "Trials", "Verdict"
    _HOMES = {"check": "verify.engine", "replay": "verify.engine", "probe": "verify.probing"}
    _HOMES |= dict.fromkeys(_RESULTS, "verify.results")

    def __dir__() -> list[str]:
        return [*importlib.import_module("verify.symbolic").__all__, *_HOMES]

    def __getattr__(name: str) -> object:
        if name == "__all__":
            return __dir__()
        if name in _HOMES:
            return getattr(importlib.import_module(_HOMES[name]), name)
        # `from verify import kernel` asks here before it looks for the submodule.
        is_ours = name.isidentifier() and not name.startswith("_") and not importlib.util.find_spec(f"verify.{name}")
        if is_ours and name in __dir__():
            return getattr(importlib.import_module("verify.symbolic"), name)
        raise AttributeError(f"module 'verify' has no attribute {name!r}")


def load_ipython_extension(shell: object) -> None:
    """What `%load_ext verify` calls."""
    importlib.import_module("verify.notebook").load_extension(shell)


# Only in an IPython that is already running: this never loads it.
if _shell := getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)():
    importlib.import_module("verify.notebook").register_formatters(_shell)
