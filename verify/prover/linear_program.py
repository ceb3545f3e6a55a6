"""The numerical search for a vanishing sum. Its answer is only a hint at which columns to use."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from verify.kernel.polynomial import Monomial

if TYPE_CHECKING:
    import highspy

K = TypeVar("K")

_USED = 1e-10
_BY_HAND = 8  # columns. So few take less time to eliminate than to hand to the solver.
_WORTH_PRESOLVING = 300  # columns


def vanishing_sum(
    columns: Sequence[Mapping[Monomial, float]], strict: Sequence[bool], costs: Sequence[float], seconds: float
) -> list[int] | None:
    """The columns of a cheap nonnegative combination that is zero and includes a strict column."""
    if len(columns) <= _BY_HAND and (only := _only_sum(columns)) is not None:
        return only if any(strict[j] for j in only) else None
    import highspy  # with NumPy, which a run that only replays certificates does without

    rows: dict[Monomial | None, int] = {None: 0}  # the strict weights add up to 1
    starts, indices, values = [0], [], []
    for column, is_strict in zip(columns, strict, strict=True):
        scale = max(map(abs, column.values()), default=1.0)
        indices += [0] * is_strict + [rows.setdefault(monomial, len(rows)) for monomial in column]
        values += [1.0] * is_strict + [value / scale for value in column.values()]
        starts.append(len(indices))

    program = highspy.HighsLp()
    program.num_col_, program.num_row_ = len(columns), len(rows)
    program.col_cost_ = list(costs)
    program.col_lower_, program.col_upper_ = [0.0] * len(columns), [highspy.kHighsInf] * len(columns)
    program.row_lower_ = program.row_upper_ = [1.0] + [0.0] * (len(rows) - 1)
    program.a_matrix_.start_, program.a_matrix_.index_, program.a_matrix_.value_ = starts, indices, values

    solver = _solver()
    solver.setOptionValue("time_limit", solver.getRunTime() + seconds)  # its clock runs on from program to program
    solver.setOptionValue("presolve", "off" if len(columns) < _WORTH_PRESOLVING else "on")
    solver.passModel(program)
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    return [j for j, weight in enumerate(solver.getSolution().col_value) if weight > _USED]


def _only_sum(columns: Sequence[Mapping[Monomial, float]]) -> list[int] | None:
    """By elimination. Empty if no nonnegative combination is zero, and None if there is a choice."""
    pivots: list[tuple[Monomial, dict[Monomial, float], list[float]]] = []
    vanishing = []
    for j, column in enumerate(columns):
        scale = max(map(abs, column.values()), default=1.0)
        rest, weights = {m: value / scale for m, value in column.items()}, [float(i == j) for i in range(len(columns))]
        for monomial, other, others in pivots:
            if factor := rest.get(monomial, 0.0) / other[monomial]:
                for m, value in other.items():
                    rest[m] = rest.get(m, 0.0) - factor * value
                weights = [own - factor * weight for own, weight in zip(weights, others, strict=True)]
        if rest := {m: value for m, value in rest.items() if abs(value) > _USED}:
            pivots.append((max(rest, key=lambda m: abs(rest[m])), rest, weights))
        else:
            vanishing.append(weights)
    if len(vanishing) > 1:
        return None
    return [j for weights in vanishing if min(weights) > -_USED for j, weight in enumerate(weights) if weight > _USED]


@cache
def _solver() -> highspy.Highs:
    import highspy

    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("solver", "simplex")
    solver.setOptionValue("threads", 1)
    solver.setOptionValue("small_matrix_value", 1e-12)
    solver.setOptionValue("primal_feasibility_tolerance", 1e-9)
    return solver


def cancellable(columns: Mapping[K, Mapping[Monomial, float]]) -> list[K]:
    """Without each column that has a term which no other column could cancel."""
    entries = list(columns.values())
    holders: tuple[dict[Monomial, set[int]], ...] = defaultdict(set), defaultdict(set)  # with a minus, with a plus
    for j, column in enumerate(entries):
        for monomial, value in column.items():
            holders[value > 0][monomial].add(j)
    doomed = [j for own, other in (holders, holders[::-1]) for m in own.keys() - other.keys() for j in own[m]]
    dropped = set()
    while doomed:
        if (j := doomed.pop()) not in dropped:
            dropped.add(j)
            for monomial, value in entries[j].items():
                held = holders[value > 0][monomial]
                held.discard(j)
                if not held:
                    doomed += holders[value < 0].get(monomial, ())
    return [key for j, key in enumerate(columns) if j not in dropped]
