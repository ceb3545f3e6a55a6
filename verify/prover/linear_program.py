"""The numerical search for a vanishing sum. Its answer is only a hint at which columns to use."""

from collections.abc import Mapping, Sequence

import highspy
import numpy as np

from verify.kernel.polynomial import Monomial

_USED = 1e-10


def vanishing_sum(
    columns: Sequence[Mapping[Monomial, float]], strict: Sequence[bool], costs: Sequence[float], seconds: float
) -> list[int] | None:
    """The columns of a cheap nonnegative combination that is zero and includes a strict column."""
    alive = _cancellable(columns)
    if not any(strict[j] for j in alive):
        return None
    rows: dict[Monomial | None, int] = {None: 0}  # the strict weights add up to 1
    starts, indices, values = [0], [], []
    for j in alive:
        scale = max(map(abs, columns[j].values()), default=1.0)
        indices += [0] * strict[j] + [rows.setdefault(monomial, len(rows)) for monomial in columns[j]]
        values += [1.0] * strict[j] + [value / scale for value in columns[j].values()]
        starts.append(len(indices))

    program = highspy.HighsLp()
    program.num_col_, program.num_row_ = len(alive), len(rows)
    program.col_cost_ = np.array([costs[j] for j in alive])
    program.col_lower_, program.col_upper_ = np.zeros(len(alive)), np.full(len(alive), highspy.kHighsInf)
    program.row_lower_ = program.row_upper_ = np.eye(1, len(rows))[0]
    program.a_matrix_.start_, program.a_matrix_.index_, program.a_matrix_.value_ = starts, indices, values

    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("solver", "simplex")
    solver.setOptionValue("threads", 1)
    solver.setOptionValue("time_limit", seconds)
    solver.setOptionValue("small_matrix_value", 1e-12)
    solver.setOptionValue("primal_feasibility_tolerance", 1e-9)
    solver.passModel(program)
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    return [j for j, weight in zip(alive, solver.getSolution().col_value, strict=True) if weight > _USED]


def _cancellable(columns: Sequence[Mapping[Monomial, float]]) -> list[int]:
    """Drop each column with a term that no other column could cancel."""
    holders: dict[tuple[Monomial, bool], set[int]] = {}
    for j, column in enumerate(columns):
        for monomial, value in column.items():
            holders.setdefault((monomial, value > 0), set()).add(j)
    doomed = [j for (monomial, sign), held in holders.items() if (monomial, not sign) not in holders for j in held]
    dropped = set()
    while doomed:
        if (j := doomed.pop()) not in dropped:
            dropped.add(j)
            for monomial, value in columns[j].items():
                held = holders[monomial, value > 0]
                held.discard(j)
                if not held:
                    doomed += holders.get((monomial, value < 0), ())
    return [j for j in range(len(columns)) if j not in dropped]
