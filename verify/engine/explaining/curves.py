"""The graphs of an instance's functions of one variable."""

from collections.abc import Iterator
from contextlib import suppress

from flint import fmpq

from verify.certifier import Function, Functions, NotCertified, bounds
from verify.certifier.evaluation import Scope
from verify.engine.explaining.accepted import rounded
from verify.engine.explaining.sweeps import LARGEST_DRAWN
from verify.printing import text
from verify.results.instances import Curve
from verify.terms import Op, Term

STEPS = 64
MAX_CURVES = 3
MAX_LABEL = 12  # characters


def curves(scope: Scope, conclusion: Term) -> tuple[Curve, ...]:
    given = dict(scope.instance.values)
    for f, members in scope.instance.values.items():
        if isinstance(members, Functions):  # most are counted from 1
            given |= {f(m): member for m, member in enumerate(members.start) if m or len(members.start) == 1}
    drawn = (
        _curve(scope, f, value, conclusion)
        for f, value in given.items()
        if isinstance(value, Function) and len(value.profiles) == len(value.mixing) == 1
    )
    return tuple(curve for curve in drawn if all(abs(y) < LARGEST_DRAWN for _, y in curve.points))[:MAX_CURVES]


def _curve(scope: Scope, f: Term, function: Function, conclusion: Term) -> Curve:
    (profile,), ((weight,),) = function.profiles, function.mixing

    def height(t: float) -> float:
        return rounded(weight * bounds.profile_at(profile, bounds.VALUE, fmpq(*t.as_integer_ratio())))

    names: dict[float, str] = {}
    for name, t in _arguments(scope, f, conclusion):
        names.setdefault(t, name if len(name) <= MAX_LABEL else "")
    notable = [0.0, *names, *(rounded(knot) for knot, _ in (*profile.bends, *profile.kinks))]
    margin = (max(notable) - min(notable)) / 2 or 2.0
    low, high = min(notable) - margin, max(notable) + margin
    grid = [low + (high - low) * n / STEPS for n in range(STEPS + 1)]
    marks = tuple((name, t, height(t)) for t, name in names.items())
    return Curve(text(f), tuple((t, height(t)) for t in grid), marks)


def _arguments(scope: Scope, f: Term, conclusion: Term) -> Iterator[tuple[str, float]]:
    for term in conclusion.subterms():
        if term.op in (Op.APPLY, Op.GRADIENT, Op.JACOBIAN) and term.args[0] is f and term.free <= conclusion.free:
            with suppress(NotCertified):
                yield text(term.args[1]), rounded(scope.scalar(term.args[1]))
