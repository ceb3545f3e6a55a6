"""A probe's answers on a terminal."""

from decimal import Decimal
from fractions import Fraction

from verify.probing.findings import Bracket, Change, Necessity, Need, Probe, Repairs, Sharpness
from verify.report.detail import write_statement
from verify.report.page import STYLES, Page, counted
from verify.results import Counterexample, Outcome, Verdict, place

MOST_DECIMALS = 15

_NEED_STYLES = {Need.NEEDED: "green", Need.NOT_NEEDED: "cyan", Need.UNDECIDED: "yellow"}
_MUTANT_WORDS = {Verdict.PROVED: "proved (still true)"}


def write_probe(page: Page, probe: Probe, *, every_mutant: bool = False) -> None:
    result = probe.result
    write_statement(page, result)
    faults = [f"step {n} is {step.verdict}" for n, step in enumerate(result.steps, 1) if step.verdict != Verdict.PROVED]
    page.line("; ".join([f"The claim is {result.verdict}", *faults]) + ".", 1, STYLES[result.verdict])
    for problem in dict.fromkeys([*filter(None, [result.claim.fault]), *result.unread, *result.claim.partial]):
        page.line(str(problem), 2)
    for note in probe.notes:
        page.line(note, 1)
    if probe.hypotheses:
        _heading(page, "Is each hypothesis needed?")
        for necessity in probe.hypotheses:
            _necessity(page, necessity)
    if probe.sharpness:
        _heading(page, "Is it sharp?")
        for sharpness in probe.sharpness:
            _sharpness(page, sharpness)
    if probe.bracket:
        _bracket(page, probe.bracket)
    for repairs in probe.repairs:
        _repairs(page, repairs, result.file)
    if probe.mutants:
        _mutants(page, probe, every_mutant)
    page.line()


def _heading(page: Page, words: str) -> None:
    page.line()
    page.line(words, 1, "bold")


def exact(value: Fraction) -> str:
    """A decimal where that is exact."""
    digits = next((n for n in range(MOST_DECIMALS + 1) if (value * 10**n).denominator == 1), None)
    return str(value) if digits is None else f"{Decimal(f'{value * 10**digits}e-{digits}'):f}"


def _values(page: Page, values: tuple[tuple[str, str], ...], depth: int) -> None:
    page.line("; ".join(f"{name} = {value}" for name, value in values), depth)


def _instance(page: Page, found: Counterexample, depth: int) -> None:
    _values(page, found.values, depth)
    sides = f": the left side is {found.left}, the right {found.right}" if found.left or found.right else ""
    page.line(f"breaks {found.relation}{sides}", depth)


def _evidence(page: Page, outcome: Outcome, depth: int) -> None:
    if outcome.reason:
        page.line(outcome.reason, depth, "bold red" if outcome.internal_error else "")
    if outcome.verdict is Verdict.PROVED and outcome.conditions:
        page.line(f"proved where {' and '.join(outcome.conditions)}", depth)
    if found := outcome.counterexample or outcome.instance:
        _instance(page, found, depth)


def _necessity(page: Page, necessity: Necessity) -> None:
    kept = f" (keeping {' and '.join(necessity.kept)})" if necessity.kept else ""
    page.line(f"{necessity.need}: {necessity.hypothesis}{kept}", 2, _NEED_STYLES[necessity.need])
    _evidence(page, necessity.outcome, 3)


def _sharpness(page: Page, sharpness: Sharpness) -> None:
    page.line(sharpness.formula, 2)
    if sharpness.ratio is None:
        page.line("no trial gave a ratio", 3, "yellow")
        return
    page.line(f"worst ratio {sharpness.ratio:.6g} (sampled), at", 3)
    _values(page, sharpness.instance, 4)
    if sharpness.certified and sharpness.outcome and sharpness.outcome.counterexample:
        page.line(f"ratio above {exact(sharpness.certified)} (certified), at", 3, "green")
        _values(page, sharpness.outcome.counterexample.values, 4)


def _bracket(page: Page, bracket: Bracket) -> None:
    sought = f"factor c in c·{bracket.constant}" if bracket.is_factor else f"value in place of {bracket.constant}"
    _heading(page, f"What is the best {sought}?")
    if bracket.proved and bracket.refuted and bracket.width:
        low, high = sorted([bracket.proved.value, bracket.refuted.value])
        page.line(f"between {exact(low)} and {exact(high)} (width {exact(bracket.width)})", 2, "bold")
    for end in filter(None, [bracket.proved, bracket.refuted]):
        verdict = end.outcome.verdict
        page.line(f"{verdict} at {exact(end.value)}: {end.outcome.formula}", 2, STYLES[verdict])
        _evidence(page, end.outcome, 3)
    if bracket.note:
        page.line(bracket.note, 2, "yellow")


def _edit(change: Change) -> str:
    if not change.before:
        return f"also assume {change.after}"
    return f"assume {change.after} instead of {change.before}" if change.in_hypotheses else change.after


def _repairs(page: Page, repairs: Repairs, file: str | None) -> None:
    where = place(file, repairs.outcome.line)
    _heading(page, f"What repairs {repairs.target}{f' ({where})' if where else ''}?")
    page.line(f"refuted: {repairs.outcome.formula}", 2, STYLES[Verdict.REFUTED])
    _evidence(page, repairs.outcome, 3)
    for repair in repairs.found:
        page.line(f"proved ({repair.kind}): {_edit(repair)}", 2, STYLES[Verdict.PROVED])
        _evidence(page, repair.outcome, 3)
    if not repairs.found:
        page.line(f"no repair was proved among {counted(repairs.tried, 'edit')}", 2, "yellow")
    if repairs.note:
        page.line(repairs.note, 2)


def _mutants(page: Page, probe: Probe, every: bool) -> None:
    _heading(page, "Would a slip have been noticed?")
    counts = [
        f"{count} {_MUTANT_WORDS.get(verdict, verdict)}"
        for verdict, count in probe.mutant_counts.items()
        if count or verdict is not Verdict.VACUOUS
    ]
    page.line(f"{counted(len(probe.mutants), 'mutant')}: {', '.join(counts)}", 2)
    for mutant in probe.mutants:
        verdict = mutant.outcome.verdict
        if every or verdict is not Verdict.REFUTED:
            page.line(f"{verdict}, {mutant.target} ({mutant.kind}): {_edit(mutant)}", 2, STYLES[verdict])
            _evidence(page, mutant.outcome, 3)
