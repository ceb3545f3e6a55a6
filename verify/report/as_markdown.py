"""The Markdown report, for a review: the summary, then what went wrong. Formulas and names are code spans."""

import re
from collections.abc import Iterable, Iterator, Sequence

from verify.report import coverage, suspicion
from verify.report.arrangement import Arrangement, arrange
from verify.report.evidence import Remark, definitions, erratum, evidence, faults, statement, unread
from verify.report.page import inert
from verify.report.summary import (
    HEADINGS,
    NOT_REFUTED,
    TEXT_COLUMNS,
    errors,
    left_out,
    more_instances,
    summarise,
    totals,
)
from verify.results import Outcome, Problem, Report, Result

MARKUP = re.compile(r"[\\`*_\[\]<>&|~#$]")
TITLE = "## Proof check"


def to_markdown(report: Report, *, brief: bool, every: bool = False) -> str:
    shown = arrange(report, brief=brief, every=every)
    blocks = [TITLE, f"**{totals(report)}**" if report.results or report.chains else ""]
    faulty = [f"**Error:** {_text(error)}" for error in errors(report)]
    if coverage.has_gaps(report):
        blocks += [*faulty, *_leading(shown), *_coverage(report, every), *_summary(report, shown, brief, "### Results")]
    else:
        blocks += [*_summary(report, shown, brief, ""), *faulty, *_leading(shown)]
    for result in shown.detailed:
        blocks += _result(result, faults(result))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _summary(report: Report, shown: Arrangement, brief: bool, heading: str) -> Iterator[str]:
    rows, notes = summarise(report, brief=brief, shown=shown)
    if rows:
        rule = ["---" if column < TEXT_COLUMNS else "--:" for column in range(len(HEADINGS))]
        cells = [(row.cells[0] if row.result is None else _cell(row.cells[0]), *row.cells[1:]) for row in rows]
        yield from (heading, _table(HEADINGS, rule, *cells), _list(f"Note on {_text(note)}" for note in notes))
    if shown.is_condensed:
        yield left_out(shown)


def _leading(shown: Arrangement) -> Iterator[str]:
    if shown.is_condensed:
        yield "### Refuted" if shown.refuted else NOT_REFUTED
    for result in (*shown.refuted, *shown.suspected):
        yield from _result(result, *((coverage.findings(result), 4) if shown.is_condensed else (faults(result), 3)))
    if shown.sketched:
        yield from (f"### {suspicion.HEADING}", suspicion.EXPLANATION)
    for each in map(suspicion.suspicion, shown.sketched):
        yield f"{_code(each.place)}: {_text(each.title)}"
        yield f"> {_code(each.formula)}"
        yield _list(map(_sentence, each.remarks))
    if shown.mentioned:
        yield _text(more_instances(shown))


def _coverage(report: Report, every: bool) -> Iterator[str]:
    yield "### Coverage"
    yield _table(coverage.HEADINGS, ["---", *["--:"] * (len(coverage.HEADINGS) - 1)], *coverage.rows(report))
    yield coverage.not_checked(report)
    if causes := coverage.causes(report):
        listed = causes if every else coverage.commonest(causes)
        yield f"### {coverage.causes_heading(listed, causes)}"
        yield _list(
            f"**{cause.count:,}×** {_text(cause.heading)}\n  - {_text(cause.example)}"
            + (f": {_code(cause.quotation)}" if cause.quotation else "")
            + (f"\n  - {cause.advice} {_code(cause.fix)}" if cause.first.fix else "")
            for cause in listed
        )
        if general := coverage.general_fixes(listed):
            yield f"{coverage.OR_SKIP} {' or '.join(map(_code, general))}"


def _result(result: Result, outcomes: list[tuple[str, Outcome]], level: int = 3) -> Iterator[str]:
    yield f"{'#' * level} {_code(result.id)}" + (f": {_text(result.title)}" if result.title else "")
    yield _list(map(_sentence, statement(result)))
    for remark in definitions(result):
        yield _sentence(remark)
        yield _list(f"{_code(name)} means {_code(meaning)}" for name, meaning in remark.holds)
    for problem in unread(result):
        yield from _problem(problem, "Not read")
    for problem in result.remarks:
        yield from _problem(problem, "Not checked")
    for name, outcome in outcomes:
        yield from _outcome(result, name, outcome)
    if fate := erratum(result):
        yield _sentence(fate)


def _outcome(result: Result, name: str, outcome: Outcome) -> Iterator[str]:
    where = result.place_of(outcome)
    yield f"**{_text(name.capitalize())} is {outcome.verdict}**" + (f" at {_code(where)}" if where else "")
    yield _list(f"Given {_code(given)}" for given in outcome.given)
    if outcome.formula and not outcome.fault:
        yield f"> {_code(outcome.formula)}"
    for part in evidence(outcome):
        if isinstance(part, Problem):
            yield from _problem(part, "Cause")
            continue
        yield _sentence(part)
        yield _verbatim(part.certificate)
        yield _list(_code(f"{variable} = {value}") for variable, value in part.values)
        yield _list(f"{_code(hypothesis)}: {_text(reason)}" for hypothesis, reason in part.holds)
        if part.sides:
            yield _table(("left side", "right side"), ("---", "---"), [_cell(side) for side in part.sides])


def _problem(problem: Problem, heading: str) -> Iterator[str]:
    yield f"{heading}: {_text(str(problem))}"
    if problem.excerpt.strip():
        yield _verbatim([problem.excerpt.replace("\t", " ").strip()])


def _sentence(remark: Remark) -> str:
    return f"{_text(remark.words)} {_code(remark.formula)}".rstrip()


def _list(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _table(*rows: Sequence[str]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _text(text: str) -> str:
    """For the middle of a line: it does not guard against a list's or a heading's marks at the start."""
    return MARKUP.sub(r"\\\g<0>", inert(text))


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str) -> str:
    fence, padding = _fence(text, 1), " " if "`" in text else ""
    return f"{fence}{padding}{inert(text)}{padding}{fence}" if text else ""


def _cell(text: str) -> str:
    return _code(text).replace("|", r"\|")  # a bar ends a cell even in a code span


def _verbatim(lines: Sequence[str]) -> str:
    text = "\n".join(map(inert, lines))
    fence = _fence(text, 3)
    return f"{fence}text\n{text}\n{fence}" if lines else ""
