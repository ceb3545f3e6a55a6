"""A certified counterexample as plain data, with why its hypotheses hold, a plot and a script."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from flint import ctx

from verify import certifier, results
from verify.certifier.numbers import PRECISION
from verify.certifier.truth import scope_of
from verify.engine.explaining.curves import curves
from verify.engine.explaining.reasons import reasons
from verify.engine.explaining.sweeps import sweep
from verify.printing.shapes import formula
from verify.results.instances import Plot
from verify.script import script

EXPLAINING_SECONDS = 0.4


def shown(found: certifier.Counterexample) -> results.Counterexample:
    plain = results.Counterexample(found.dimension, found.values, found.relation, found.left, found.right)
    stages = [plain]
    with suppress(Exception):  # a fault in presenting it must not cost the verdict
        stages.append(replace(plain, script=script(found)))
    with suppress(Exception), ctx.workprec(PRECISION):
        stages.extend(explained(found, stages[-1], time.monotonic() + EXPLAINING_SECONDS))
    return stages[-1]


def explained(
    found: certifier.Counterexample, plain: results.Counterexample, deadline: float
) -> Iterator[results.Counterexample]:
    """With more and more of its explanation."""
    case, scope = found.case, scope_of(found.instance)
    holds = reasons(found.goal, case, scope, deadline)
    yield (told := replace(plain, relation=formula(case.conclusion), holds=holds))
    if time.monotonic() < deadline:
        graphs = curves(scope, case.conclusion)
        sides = sweep(case, found.instance, deadline)
        yield replace(told, plot=Plot(sides, graphs) if sides or graphs else None)
