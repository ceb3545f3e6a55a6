"""Annotations for GitHub Actions. It shows only ten of each level, so the gravest come first."""

from collections.abc import Iterator

from verify.report import coverage
from verify.report.arrangement import gravity
from verify.report.evidence import erratum, evidence, faults, statement
from verify.report.page import inert
from verify.report.summary import errors, excused, totals
from verify.results import Outcome, Problem, Report, Result, Status, Verdict

IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
IN_PROPERTY = IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def to_github(report: Report, *, only_refuted_fails: bool) -> str:
    """Text from a document appears only inside a command, which it cannot end."""
    checked = sorted((*report.results, *report.chains), key=gravity)
    unsettled = [each for each in checked if not each.ok]
    lines = [line for result in unsettled if result.status is Status.FAILED for line in _failures(result)]
    lines += [_command("error", "verify", [each]) for each in errors(report, only_refuted_fails=only_refuted_fails)]
    for result in unsettled:
        lines += [_outcome("warning", result, *pair) for pair in result.named if pair[1].instance]
    for result in unsettled:
        lines += [_outcome("warning", result, *pair) for pair in faults(result) if _is_simply_open(result, pair[1])]
    lines += [_command("warning", "verify", [each]) for each in excused(report, only_refuted_fails=only_refuted_fails)]
    if checked or report.unchecked:
        lines.append(_command("notice", "verify: coverage", [coverage.in_one_line(report)]))
    for cause in coverage.causes(report):
        first = cause.first
        words = [first.message, *([f"{cause.advice} {cause.fix}"] if cause.fix else [])]
        title = f"{cause.count:,}× {cause.heading}"
        lines.append(_command("notice", title, words, first.file, first.line, first.column))
    return "".join(f"{line}\n" for line in [*lines, *([totals(report)] if checked else [])])


def _failures(result: Result) -> Iterator[str]:
    if fate := erratum(result):
        yield _command("error", result.id, [fate.words], result.file, result.line)
        return
    for name, outcome in coverage.findings(result):
        if outcome.verdict in (Verdict.REFUTED, Verdict.VACUOUS):
            yield _outcome("warning" if result.is_chain else "error", result, name, outcome)


def _is_simply_open(result: Result, outcome: Outcome) -> bool:
    """It was read, in its whole context. What was not read is grouped by its cause."""
    is_open = not (outcome.is_decided or outcome.instance or coverage.obstacles(outcome))
    return outcome.internal_error or (is_open and not result.is_chain)


def _outcome(level: str, result: Result, name: str, outcome: Outcome) -> str:
    fate = "fails under a partial context" if outcome.instance else f"is {outcome.verdict}"
    words = [outcome.formula]
    for part in evidence(outcome, with_reasons=False):
        if isinstance(part, Problem):
            words.append(str(part))
            continue
        words += [f"{part.words} {part.formula}".rstrip(), *(f"  {each} = {value}" for each, value in part.values)]
        words += [f"  left side: {part.sides[0]}", f"  right side: {part.sides[1]}"] if part.sides else []
    if understood := [f"  {remark.words} {remark.formula}" for remark in statement(result)]:
        words += ["As understood:", *understood, *(f"  Given {given}" for given in outcome.given)]
    title = f"{result.id}: {name} {fate}"
    return _command(level, title, words, outcome.file or result.file, outcome.line, outcome.column)


def _command(
    level: str, title: str, words: list[str], file: str | None = None, line: int | None = None, col: int | None = None
) -> str:
    properties = {"file": file, "line": file and line, "col": file and line and col, "title": title}
    listed = ",".join(f"{key}={inert(str(value)).translate(IN_PROPERTY)}" for key, value in properties.items() if value)
    message = "\n".join(map(inert, words)).translate(IN_MESSAGE)
    return f"::{level} {listed}::{message}"
