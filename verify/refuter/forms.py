"""Where a bound such as Q(v) ≥ c·‖v‖² on all of L² is hardest to meet. Probe points would miss a null vector of Q."""

from functools import lru_cache
from itertools import combinations_with_replacement

import numpy as np

from verify.certifier.universal import ordered
from verify.refuter.arithmetic import Array
from verify.refuter.evaluation import Scope
from verify.terms import Op, Term
from verify.terms.build import conjuncts, domain_of, norm
from verify.terms.ops import ORDERS

SINGULAR = 1e-9  # the least eigenvalue over the greatest
DIGITS = 15  # of a direction


@lru_cache(maxsize=1 << 8)
def form_bounded_below(v: Term, body: Term) -> Term | None:
    """The Q of Q ≥ c·‖v‖²."""
    for small, large, _ in (ordered(part) for part in conjuncts(body) if part.op in ORDERS):
        if domain_of(v).values and small.op is Op.MUL and small.args[1] is norm(v) ** 2 and v in large.free:
            return large
    return None


def least_direction(scope: Scope, form: Term, v: Term, others: dict[Term, Array]) -> Array:
    """At each probe point of the other variables, taking the form to be quadratic. NaN where it is singular."""
    axes = np.eye(scope.dimension(domain_of(v)))
    pairs = list(combinations_with_replacement(range(len(axes)), 2))
    probed = scope.binding({x: values for x, values in others.items() if x is not v})

    def at(vector: Array) -> Array:
        point = scope.on_new_axis(scope.arithmetic.array(vector[None]))
        return probed.varying(v, point).value(form).astype(float)[..., 0, 0]

    values = dict(zip(pairs, np.broadcast_arrays(*(at(axes[i] + axes[j]) for i, j in pairs)), strict=True))
    matrix = np.zeros((*values[0, 0].shape, *axes.shape))
    for i, j in pairs:
        matrix[..., j, i] = values[i, i] / 4 if i == j else (values[i, j] - (values[i, i] + values[j, j]) / 4) / 2
    spectrum, vectors = np.linalg.eigh(np.where(np.isfinite(matrix), matrix, 0))
    is_singular = abs(spectrum[..., :1, None]) <= SINGULAR * abs(spectrum[..., -1:, None])
    return np.where(is_singular, np.nan, scope.arithmetic.array(np.round(vectors[..., :1], DIGITS)))
