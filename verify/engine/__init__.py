"""Schedules the prover and the refuter under time limits, and returns plain results. Not trusted.

Each lemma is judged in a worker process, which is killed and replaced if it overruns the time-out. Its goals are
its steps, in order, and then its claim. Each phase goes through all the goals before the next phase starts:

1. the quick prover and the harness, for every goal;
2. a search for a contradiction, where no trial met the hypotheses;
3. the thorough prover, and then the long refuter, for what is still open;
4. the thorough prover again, where it ran out of time or more steps have been proved since.

Searches stop by the clock, so a goal that needs nearly all its time may be decided on one machine and not another.

checking, piecemeal     `check`: a whole run, or one result at a time
options                 the limits of a run
targets, suites         ids, files and folders, to lemmas; the bundled library, and users' Python files
scheduling              jobs to results, through the workers
pool, worker            worker processes, from outside and from inside
judge, cases            the phases above; one goal and its verdict
outline, definitions    a lemma in words, and its result from the worker's updates
summaries, instances    theorems, trials and counterexamples as plain data
explaining              why a counterexample's hypotheses hold, and where the bound breaks
signs                   whether it needs a step size that is not positive
cache                   a folder that outlasts a run, with `certificates` and each lemma's `journal`
documents, places       what partial context and ambiguity leave of a verdict; files and lines in a report
replaying               `replay`: a JSON report, checked again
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
