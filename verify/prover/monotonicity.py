"""Inequalities in exp, log, sin and cos: from a point where they hold, follow the sign of the derivative."""

from collections.abc import Iterator, Sequence
from itertools import islice

from verify.kernel import Proof
from verify.kernel.algebra import comparison
from verify.prover import derive
from verify.prover.arithmetic import LINEAR
from verify.prover.conditions import side
from verify.prover.context import Context, Prove
from verify.prover.refutation import refute
from verify.terms import REAL, Op, Term, as_term, substitute
from verify.terms.build import function

MAX_DERIVATIVES = 4
MAX_ANCHORS = 2


def by_derivative(context: Context, focus: Sequence[Proof], prove: Prove) -> Proof | None:
    compared = comparison(focus[0].conclusion) if len(focus) == 1 else None
    order = sum(("derivative", n) in context.done for n in range(MAX_DERIVATIVES))
    if compared is None or compared[0] not in (Op.GE, Op.GT) or order == MAX_DERIVATIVES:
        return None
    slack = context.term(-context.value(compared[1]))
    for variable, anchor in islice(_anchors(context, slack), MAX_ANCHORS):
        inner = context.child()
        inner.done.add(("derivative", order))
        if (falsity := _both_ways(inner, focus, function(variable, slack), anchor, prove)) is not None:
            return falsity
    return None


def _anchors(context: Context, slack: Term) -> Iterator[tuple[Term, Term]]:
    """A variable under an elementary function, and a value of it at which the slack is zero, or else positive."""
    calls = [term for term in slack.subterms() if term.op is Op.ELEMENTARY and term.data != "sqrt"]
    scalars = sorted((v for v in slack.free if v.sort == REAL), key=lambda v: ("#" not in v.name, v.name))
    moving = [v for v in scalars if any(v in call.free for call in calls)]
    pairs = [(v, anchor) for v in moving for anchor in [as_term(0), as_term(1), *scalars] if anchor is not v]
    values = [context.value(substitute(slack, {v: anchor})).constant() for v, anchor in pairs]
    yield from (pair for pair, value in zip(pairs, values, strict=True) if value == 0)
    yield from (pair for pair, value in zip(pairs, values, strict=True) if value is not None and value > 0)


def _both_ways(context: Context, focus: Sequence[Proof], slack: Term, anchor: Term, prove: Prove) -> Proof | None:
    variable, body = slack.args
    beyond = anchor <= variable
    rising = derive.rule("mean-value", phi=slack, a=anchor, b=variable)
    falling = derive.rule("mean-value", phi=function(variable, -body), a=variable, b=anchor)
    branches = []
    for case, theorem in ((beyond, rising), (derive.opposite(beyond), falling)):
        branch = context.child(derive.assume(case))
        branch.written = []  # the goal's own points would only distract
        if (excluded := side(context, anchor > variable if case is beyond else beyond)) is not None:
            branch.add(excluded)
        elif (guard := prove(branch, theorem.conclusion.args[0])) is not None:
            branch.add(derive.detach(theorem, guard))
        else:
            return None
        if (falsity := refute(branch, focus if excluded is None else [excluded], LINEAR)) is None:
            return None
        branches.append(falsity)
    return derive.cases(derive.excluded_middle(beyond), branches)
