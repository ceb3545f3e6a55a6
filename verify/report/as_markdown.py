"""The Markdown report, for a review: the summary, then what went wrong. Formulas and names are code spans."""

import re
from collections.abc import Iterable, Iterator, Sequence

from verify.report.evidence import Remark, erratum, evidence, faults, statement, unread
from verify.report.page import inert
from verify.report.summary import HEADINGS, TEXT_COLUMNS, errors, needs_detail, summarise, totals
from verify.results import Outcome, Problem, Report, Result, place

MARKUP = re.compile(r"[\\`*_\[\]<>&|~#$]")


def to_markdown(report: Report, *, brief: bool) -> str:
    blocks = ["## Proof check"]
    if report.results:
        rows, notes = summarise(report, brief=brief)
        rule = ["---" if column < TEXT_COLUMNS else "--:" for column in range(len(HEADINGS))]
        cells = [(row.cells[0] if row.result is None else _cell(row.cells[0]), *row.cells[1:]) for row in rows]
        blocks += [f"**{totals(report)}**", _table(HEADINGS, rule, *cells)]
        blocks.append(_list(f"Note on {_text(note)}" for note in notes))
    blocks += [f"**Error:** {_text(error)}" for error in errors(report)]
    for result in report:
        if needs_detail(result, brief=brief):
            blocks += _result(result)
    return "\n\n".join(filter(None, blocks)) + "\n"


def _result(result: Result) -> Iterator[str]:
    yield f"### {_code(result.id)}" + (f": {_text(result.title)}" if result.title else "")
    yield _list(map(_sentence, statement(result)))
    for problem in unread(result):
        yield from _problem(problem, "Not read")
    for name, outcome in faults(result):
        yield from _outcome(result, name, outcome)
    if fate := erratum(result):
        yield _sentence(fate)


def _outcome(result: Result, name: str, outcome: Outcome) -> Iterator[str]:
    where = place(result.file, outcome.line, outcome.column)
    yield f"**{name.capitalize()} is {outcome.verdict}**" + (f" at {_code(where)}" if where else "")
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
