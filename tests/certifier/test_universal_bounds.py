"""Random formulas under "for all": a bound that fails at a sample point is never shown."""

import math
import operator
from contextlib import suppress

from flint import ctx, fmpq
from hypothesis import example, given, settings
from hypothesis import strategies as st

from verify.certifier import Instance, NotCertified
from verify.certifier.numbers import PRECISION
from verify.certifier.strictness import surely
from verify.certifier.truth import scope_of, truth
from verify.terms import Op, as_term
from verify.terms import build as b

u = b.variable("u")
SINE = b.elementary("sin", 1)
POINTS = [i / 8 for i in range(-8, 17)]
FLOAT_OPERATIONS = {
    Op.ADD: operator.add,
    Op.SUB: operator.sub,
    Op.MUL: operator.mul,
    Op.MAX: max,
    Op.MIN: min,
    Op.NORM: abs,
    Op.TUPLE: complex,
}


def length(first, second):
    return b.norm(b.coordinates(first, second))


FORMULAS = st.recursive(
    st.sampled_from([u, u, as_term(-1), as_term(fmpq(1, 2)), SINE, b.elementary("sqrt", 2)]),
    lambda parts: st.one_of(
        *(st.builds(join, parts, parts) for join in (operator.add, operator.sub, operator.mul, b.maximum, b.minimum)),
        st.builds(length, parts, parts),
        st.builds(b.norm, parts),
        st.builds(b.elementary, st.sampled_from(["cos", "tanh"]), parts),
    ),
    max_leaves=6,
)


def value(term, point):
    if not term.args:
        return point if term is u else float(term.data)
    operation = getattr(math, term.data) if term.op is Op.ELEMENTARY else FLOAT_OPERATIONS[term.op]
    return operation(*(value(arg, point) for arg in term.args))


def is_shown(relation):
    with ctx.workprec(PRECISION), suppress(NotCertified):
        return truth(scope_of(Instance({}, {})), surely(b.forall([u], relation, [u >= -1, u <= 2])))
    return False


@settings(derandomize=True, deadline=None, max_examples=120)
@given(FORMULAS)
@example(length(u, SINE))
def test_a_bound_just_inside_the_sampled_range_is_not_shown(formula):
    values = [round(value(formula, point) * 10**6) for point in POINTS]
    assert not is_shown(formula >= fmpq(min(values) + 1, 10**6))
    assert not is_shown(formula <= fmpq(max(values) - 1, 10**6))
    assert is_shown(formula <= max(values) // 10**6 + 100)
