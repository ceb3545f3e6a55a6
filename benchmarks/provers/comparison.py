"""Runs every prover on every goal, and works out the ratios."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from importlib.util import find_spec
from statistics import median

from ..findings import Findings, Plan, Row, Table, figure
from ..isolation import isolated
from . import algebra, controls, estimation, ours, smt
from .attempt import Answer, Attempt
from .coordinates import Problem, in_coordinates
from .facts import without_quantifiers
from .goals import Task, tasks

DIMENSIONS = 1, 2, 3
OURS, HANDED, PEPIT = "Ours", "Ours, handed the facts", "PEPit, numeric"
QUICK_STRIDE = 7

Column = list[Attempt]
Peer = Callable[[Problem, float], Attempt]


def measure(plan: Plan) -> Findings:
    if missing := [name for name in ("z3", "cvc5", "PEPit") if not find_spec(name)]:
        return Findings(faults=[f"not installed: {', '.join(missing)}. Run pip install '.[benchmarks]'"])
    chosen = tasks()[:: QUICK_STRIDE if plan.is_quick else 1]
    our_tasks = {OURS: chosen, HANDED: tuple(map(ours.with_facts, chosen))}
    columns = {name: ours.attempts(each, plan.limit, plan.jobs) for name, each in our_tasks.items()}
    columns |= _peers(chosen, plan)
    faults = controls.faults(chosen, DIMENSIONS, plan.jobs) + [
        f"{name} on {task.name}, which is true: {attempt.answer} {attempt.note}"
        for name, column in columns.items()
        for task, attempt in zip(chosen, column, strict=True)
        if attempt.answer is Answer.SATISFIABLE or (name in our_tasks and attempt.answer is Answer.CRASH)
    ]
    rows = [row for name, each in our_tasks.items() for row in ratios(name, each, columns, plan)]
    return Findings(rows, [_by_goal(chosen, columns), _summary(columns)], faults)


def _peers(chosen: Sequence[Task], plan: Plan) -> dict[str, Column]:
    def column(work: Callable[[Task], Attempt], wanted: Sequence[bool]) -> Column:
        works = [partial(work, task) for task, is_wanted in zip(chosen, wanted, strict=True) if is_wanted]
        results = (Attempt.of(result, plan.limit) for result in isolated(works, plan.jobs))
        return [next(results) if is_wanted else Attempt(Answer.NOT_TRIED) for is_wanted in wanted]

    def solve(peer: Peer, dimension: int, task: Task) -> Attempt:
        return peer(in_coordinates(without_quantifiers(task.goal, task.facts), dimension), plan.limit)

    wanted = every = [True] * len(chosen)
    columns = {f"Z3, d = {dimension}": column(partial(solve, smt.z3, dimension), every) for dimension in DIMENSIONS}
    for dimension in DIMENSIONS:  # no ratio uses cvc5's time, so it is spared a larger case of what timed out
        found = columns[f"cvc5, d = {dimension}"] = column(partial(solve, smt.cvc5, dimension), wanted)
        wanted = [each.answer not in (Answer.TIME_OUT, Answer.NOT_TRIED) for each in found]
    for peer in (algebra.simplify, algebra.ask):
        columns[f"{peer.__name__}, d = 1"] = column(partial(solve, peer, 1), every)
    applies = [estimation.applies(task.goal) for task in chosen]
    return columns | {PEPIT: column(lambda task: estimation.pepit(task.goal, plan.limit), applies)}


def ratios(name: str, chosen: Sequence[Task], columns: Mapping[str, Column], plan: Plan) -> list[Row]:
    """An attempt that fails counts with the time that it took."""
    mine, lowest, highest = columns[name], columns["Z3, d = 1"], columns["Z3, d = 3"]
    peers = {peer: column for peer, column in columns.items() if peer not in (OURS, HANDED, PEPIT)}
    unproved = [n for n, each in enumerate(mine) if not each.is_proof and any(c[n].is_proof for c in peers.values())]
    best = max((peer for peer in peers if peer.endswith("d = 3")), key=lambda peer: _proved(peers[peer]))
    objection = "only peers prove " + ", ".join(chosen[n].name for n in unproved) if unproved else ""
    suffix = name.removeprefix(OURS)
    everything = range(len(chosen))

    def profiler(indices: Sequence[int]) -> Callable[[], Table]:
        return partial(ours.profile, [chosen[n] for n in indices], plan.limit, plan.jobs)

    def median_row(what: str, indices: Sequence[int]) -> Row:
        measured, baseline = (1000 * median(column[n].seconds for n in indices) for column in (mine, lowest))
        typical = [n for n in indices if 1000 * mine[n].seconds <= 2 * measured]  # the slow ones would hide these
        return Row(what + suffix, measured, baseline, "ms", "Z3, d = 1", most=1, profiler=profiler(typical))

    return [
        Row(
            f"Goals proved in every dimension, of {len(chosen)}{suffix}",
            _proved(mine),
            _proved(peers[best]),
            "goals",
            best,
            proviso="> 1, and all that any peer proves in any dimension",
            objection=objection or ("" if _proved(mine) > _proved(peers[best]) else "no more than the peer"),
            profiler=profiler(unproved) if unproved else None,
        ),
        median_row("Median time for a step", [n for n in everything if chosen[n].is_step]),
        median_row("Median time over all goals", everything),
        Row(
            f"Total time{suffix}",
            _total(mine),
            _total(highest),
            "s",
            "Z3, d = 3",
            most=0.1,
            profiler=profiler(everything),
        ),
    ]


def _proved(column: Column) -> int:
    return sum(each.is_proof for each in column)


def _total(column: Column) -> float:
    return sum(each.seconds for each in column)


def _by_goal(chosen: Sequence[Task], columns: Mapping[str, Column]) -> Table:
    cells = [
        [task.name, *(figure(1000 * each.seconds) if each.is_proof else each.answer.value for each in attempts)]
        for task, *attempts in zip(chosen, *columns.values(), strict=True)
    ]
    return Table("Milliseconds to a proof", ("Goal", *columns), cells)


def _summary(columns: Mapping[str, Column]) -> Table:
    cells = []
    for name, column in columns.items():
        if tried := [each for each in column if each.answer is not Answer.NOT_TRIED]:
            middle = figure(1000 * median(each.seconds for each in tried))
            cells.append([name, str(_proved(tried)), str(len(tried)), middle, figure(_total(tried))])
    return Table("Provers", ("Prover", "Proved", "Tried", "Median, ms", "Total, s"), cells)
