"""What is displayed, as plain text: for a terminal, and for a front end that shows no HTML."""

from dataclasses import replace
from functools import partial

from verify.engine.outline import outline
from verify.probing.as_text import write_probe
from verify.probing.findings import Probe, ProbeReport
from verify.report import evidence, summary
from verify.report.detail import write_faults, write_remark, write_statement
from verify.report.page import Page, plain_text
from verify.results import Counterexample, Outcome, Report, Result, Verdict
from verify.symbolic.lemma import Chain, Lemma

NO_CLAIM = "It has no claim yet."


def as_written(value: Lemma | Chain) -> Result:
    """Its formulas, with nothing decided. Without a claim, the claim's formula is empty."""
    draft, has_claim = (value.lemma if isinstance(value, Chain) else value).draft
    result = outline(draft)
    return result if has_claim else replace(result, claim=Outcome("", None))


def counterexample_remarks(found: Counterexample) -> list[evidence.Remark]:
    """Alone, it may be an instance under a partial context, so it is not called a refutation."""
    told = evidence.evidence(Outcome(found.relation, None, Verdict.REFUTED, counterexample=found))
    first, *rest = (each for each in told if isinstance(each, evidence.Remark))
    return [replace(first, words=f"In dimension {found.dimension}:"), *rest]


def probe_errors(report: ProbeReport) -> list[str]:
    return [*map(str, report.problems), *([summary.INTERRUPTED] if report.interrupted else [])]


def to_text(value: object) -> str:
    if isinstance(value, Lemma | Chain | Report | Result | Outcome | Counterexample | Probe | ProbeReport):
        return plain_text(partial(_write, value)).strip("\n")
    return repr(value)


def _write(value: object, page: Page) -> None:
    match value:
        case Lemma() | Chain():
            _lemma(page, as_written(value))
        case Report():
            summary.write_summary(page, value, brief=False)
            for error in summary.errors(value):
                page.line(f"error: {error}")
        case Result():
            write_faults(page, value)
            page.line(str(value))
        case Outcome():
            page.line(f"{value.verdict}: {value.formula}")
            for given in value.given:
                page.line(f"Given {given}", 1)
            for part in evidence.evidence(value, with_reasons=False):
                write_remark(page, part, 1) if isinstance(part, evidence.Remark) else page.line(str(part), 1)
        case Counterexample():
            for remark in counterexample_remarks(value):
                write_remark(page, remark, 0)
        case Probe():
            write_probe(page, value)
            for error in value.errors:
                page.line(f"error: {error}")
        case ProbeReport():
            for probe in value:
                _write(probe, page)
            for error in probe_errors(value):
                page.line(f"error: {error}")


def _lemma(page: Page, result: Result) -> None:
    write_statement(page, result)
    if not result.claim.formula:
        page.line(NO_CLAIM, 1)
    for number, step in enumerate(result.steps, 1):
        given = f"given {'; '.join(step.given)}: " if step.given else ""
        page.line(f"{number}. {given}{step.formula}", 1)
