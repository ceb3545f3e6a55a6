"""The constants of F on a closed ball D. Trusted.

Each is the best of three bounds: from the Jacobian's enclosure on D; from the Jacobian at the centre, which moves
by at most L_F·radius; and, in low dimension, the worst over a cover of D by small cubes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, product

from flint import arb, fmpq

from verify.model.findings import Finding, finding
from verify.model.intervals import (
    WHOLE,
    ZERO,
    Interval,
    Undefined,
    around_zero,
    length,
    point,
    rounded_down,
    rounded_up,
)
from verify.model.jets import Jet, on_ball, on_box, values_on_box
from verify.model.matrices import as_balls, has_dependent_rows, least_singular_value, norm_bound
from verify.model.program import Program

MAX_CUBES = 256
MAX_CUBES_PER_SIDE = 128
COVER_WORK = 20_000  # cubes times operations
MAX_WITNESS_DIMENSION = 8

Box = list[Interval]


@dataclass(frozen=True)
class Inner:
    K_F: Finding
    L_F: Finding
    lambda_F: Finding
    image: list[Box]  # boxes that cover F(D), and none if F is not certified there
    is_smooth_everywhere: bool = False


@dataclass(frozen=True)
class _Bounds:
    slope: arb  # at least ‖∂F‖
    bend: arb  # at least ‖∂²F‖
    floor: arb  # at most the least singular value of ∂F
    image: list[Box]


def certify_inner(F: Program, start: Sequence[fmpq], radius: fmpq) -> Inner:
    centre, reach = [point(coordinate) for coordinate in start], point(radius)
    found, reason = [], ""
    for side in {1, _cubes_per_side(F) if radius > 0 else 1}:
        try:
            pieces = [on_ball(F, centre, reach)] if side == 1 else _on_cubes(F, centre, reach, side)
            found.append(_bounds(pieces, F.inputs))
        except Undefined as error:
            reason = f"F is not shown to be smooth on D: {error}"
    if not found:
        return Inner(Finding(None, reason), Finding(None, reason), Finding(None, reason), [])

    bend = min(each.bend for each in found)
    jacobian = [jet.gradient for jet in on_box(F, centre)]
    drift = around_zero(bend) * reach
    slope = min(*(each.slope for each in found), (around_zero(norm_bound(jacobian, F.inputs)) + drift).high)
    floor = max(*(each.floor for each in found), (point(least_singular_value(jacobian, F.inputs)) + drift).low)
    conditioning = rounded_down((point(floor) ** 2).low) if floor > 0 else None
    return Inner(
        finding(rounded_up(slope), "the bound on F's Jacobian overflows"),
        finding(rounded_up(bend), "the bound on F's second derivative overflows"),
        Finding(conditioning) if conditioning else _unconditioned(F, centre, reach),
        max((each.image for each in found), key=len),
        _is_smooth_everywhere(F),
    )


def _cubes_per_side(F: Program) -> int:
    budget = min(MAX_CUBES, COVER_WORK // len(F.nodes))
    return max((count for count in range(3, MAX_CUBES_PER_SIDE + 1) if count**F.inputs <= budget), default=1)


def _on_cubes(F: Program, centre: Box, reach: Interval, side: int) -> list[list[Jet]]:
    cuts = [reach * point(fmpq(2 * i - side, side)) for i in range(side + 1)]
    slices = [Interval(left.low, right.high) for left, right in pairwise(cuts)]
    return [
        on_box(F, [middle + offset for middle, offset in zip(centre, cube, strict=True)])
        for cube in product(slices, repeat=F.inputs)
        if length(cube).low <= reach.high
    ]


def _bounds(pieces: list[list[Jet]], dimension: int) -> _Bounds:
    jacobians = [[jet.gradient for jet in jets] for jets in pieces]
    # ‖∂²F[u, v]‖² = Σ⟨u, Hᵢv⟩² ≤ Σ‖Hᵢv‖² for unit u, so the Hessians stacked in one column bound it.
    stacks = [[row for jet in jets for row in jet.hessian_rows().values()] for jets in pieces]
    return _Bounds(
        max(norm_bound(rows, dimension) for rows in jacobians),
        max(norm_bound(rows, dimension) for rows in stacks),
        min(least_singular_value(rows, dimension) for rows in jacobians),
        [[jet.value for jet in jets] for jets in pieces],
    )


def _unconditioned(F: Program, centre: Box, reach: Interval) -> Finding:
    """F is known to be smooth on D."""
    outputs = len(F.outputs)
    jacobian = [jet.gradient for jet in on_box(F, centre)]
    if outputs > F.inputs:
        reason = f"F has more outputs ({outputs}) than parameters ({F.inputs})"
    elif len(set(F.outputs)) < outputs:
        reason = "two outputs of F are the same function, as when a data point is repeated"
    elif has_dependent_rows(jacobian, F.inputs):
        reason = "the rows of F's Jacobian are dependent at the start"
    elif outputs == F.inputs <= MAX_WITNESS_DIMENSION and _determinant_changes_sign(F, centre, reach):
        reason = "the determinant of F's Jacobian changes sign in D, so λ_F = 0 on this D. A smaller one may avoid it"
        return Finding(None, reason, is_impossible=True)
    elif least_singular_value(jacobian, F.inputs) > 0:
        return Finding(None, "the Jacobian has full rank at the start, but its bounds allow it to lose rank in D")
    else:
        return Finding(None, "the Jacobian is singular at the start, or nearly so")
    return Finding(None, f"{reason}, so λ_F = 0", is_impossible=True)


def _determinant_changes_sign(F: Program, centre: Box, reach: Interval) -> bool:
    """Among the centre and the points where the axes leave D."""
    determinants = []
    for axis, offset in [(0, ZERO), *product(range(F.inputs), (reach, -reach))]:
        where = [coordinate + offset if i == axis else coordinate for i, coordinate in enumerate(centre)]
        try:
            determinants.append(as_balls([jet.gradient for jet in on_box(F, where)], F.inputs).det())
        except Undefined:  # rounding took the point out of D
            continue
    return any(each <= 0 for each in determinants) and any(each >= 0 for each in determinants)


def _is_smooth_everywhere(F: Program) -> bool:
    try:
        values_on_box(F, [WHOLE] * F.inputs)
    except Undefined:
        return False
    return True
