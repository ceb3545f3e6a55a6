"""Schedules the prover and the refuter under time limits, and returns plain results. Not trusted.

Each lemma is judged in a worker process, which is killed and replaced if it overruns the time-out. Its goals are
its steps, in order, and then its claim. Each phase goes through all the goals before the next phase starts:

1. the quick prover and the harness, for every goal;
2. a search for a contradiction, where no trial met the hypotheses;
3. the thorough prover, and then the long refuter, for what is still open;
4. the thorough prover again, where it ran out of time or more steps have been proved since.

Searches stop by the clock, so a goal that needs nearly all its time may be decided on one machine and not another.

options  the limits of a run
targets  ids, files and folders, to lemmas
suites   the bundled library, and users' Python files
checking `check`, and a whole run
piecemeal a run file by file, and one result at a time
judge    the phases above
outline  a lemma in words, and its result from the worker's updates
instances a counterexample as plain data
explaining why its hypotheses hold, and where the bound breaks
summaries theorems and trials as result data
signs    whether a counterexample needs a step size that is not positive
memory   what --watch need not search for again
places   files and lines, as a report shows them
documents what partial context and ambiguity leave of a verdict
replaying `replay`: a JSON report, checked again
pool     worker processes, seen from outside
worker   and from inside
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from verify.engine.checking import Interrupted, check, run
    from verify.engine.options import BadOption, Options
    from verify.engine.replaying import replay
    from verify.engine.suites import library
else:
    _HOMES = dict.fromkeys(["Interrupted", "check", "run"], "checking")
    _HOMES |= {"BadOption": "options", "Options": "options", "replay": "replaying", "library": "suites"}

    def __getattr__(name: str) -> object:
        """Loaded on first use, so that a replay imports no search."""
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


__all__ = ["BadOption", "Interrupted", "Options", "check", "library", "replay", "run"]
