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
judge    the phases above
outline  a lemma in words, and its result from the worker's updates
instances a counterexample as plain data
documents what partial context and ambiguity leave of a verdict
pool     worker processes, seen from outside
worker   and from inside
"""

from verify.engine.checking import Interrupted, check, run
from verify.engine.options import BadOption, Options
from verify.engine.suites import library

__all__ = ["BadOption", "Interrupted", "Options", "check", "library", "run"]
