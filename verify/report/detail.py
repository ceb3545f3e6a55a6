"""One result in full, on a terminal."""

from verify.report.coverage import findings
from verify.report.evidence import (
    Remark,
    cited,
    definitions,
    erratum,
    evidence,
    faults,
    statement,
    title,
    told,
    trusted,
    unread,
)
from verify.report.page import STYLES, Page
from verify.results import Outcome, Problem, Result


def write_faults(page: Page, result: Result) -> None:
    """The statement, and each step or claim that is not proved."""
    _result(page, result, faults(result), with_reasons=False)
    page.line()


def write_findings(page: Page, result: Result) -> None:
    """The statement, and only what an instance breaks."""
    _result(page, result, findings(result), with_reasons=False)
    page.line()


def write_whole(page: Page, result: Result) -> None:
    """The statement, the chain, each certificate in words, and what they rest on."""
    _result(page, result, told(result), with_reasons=True)
    if any(outcome.certificate for outcome in result.outcomes):
        page.line()
        if names := cited(result):
            page.line(f"Results used: {', '.join(names)}", 1)
        page.line(f"Trusted rules: {', '.join(trusted(result))}", 1)
    page.line()


def write_statement(page: Page, result: Result) -> None:
    page.line(title(result.id, result.title), style="bold")
    for remark in statement(result):
        write_remark(page, remark, 1)


def _result(page: Page, result: Result, outcomes: list[tuple[str, Outcome]], *, with_reasons: bool) -> None:
    write_statement(page, result)
    for remark in definitions(result) if with_reasons else ():
        write_remark(page, remark, 1)
    for problem in unread(result):
        _problem(page, problem, 1, "Not read: ")
    for problem in result.remarks:
        _problem(page, problem, 1, "Not checked: ")
    for name, outcome in outcomes:
        _outcome(page, result, name, outcome, with_reasons)
    if fate := erratum(result):
        page.line()
        write_remark(page, fate, 1)


def _problem(page: Page, problem: Problem, depth: int, heading: str = "") -> None:
    page.line(f"{heading}{problem}", depth)
    if problem.column and problem.excerpt:
        page.excerpt(problem.excerpt, problem.column, depth + 1)


def _outcome(page: Page, result: Result, name: str, outcome: Outcome, with_reasons: bool) -> None:
    where = result.place_of(outcome)
    page.line()
    page.line(f"{where + ': ' if where else ''}{name} is {outcome.verdict}", 1, STYLES[outcome.verdict])
    for given in outcome.given:
        page.line(f"Given {given}", 2)
    if not outcome.fault:
        page.line(outcome.formula, 2, "bold")
    for part in evidence(outcome, with_reasons=with_reasons):
        if isinstance(part, Remark):
            write_remark(page, part, 2)
        elif part is outcome.fault:
            _problem(page, part, 2)
        elif part in result.unread:  # its excerpt is under the statement
            page.line(str(part), 3)
        else:
            _problem(page, part, 3)


def write_remark(page: Page, remark: Remark, depth: int) -> None:
    page.line(f"{remark.words} {remark.formula}", depth, remark.style)
    for words in remark.certificate:
        page.line(words, depth + 1)
    for name, value in remark.values:
        page.line(f"{name} = {value}", depth + 1)
    for hypothesis, reason in remark.holds:
        page.line(hypothesis, depth + 1)
        page.line(reason, depth + 2, "dim")
    if remark.sides:
        page.line(f"left side:  {remark.sides[0]}", depth + 1)
        page.line(f"right side: {remark.sides[1]}", depth + 1)
