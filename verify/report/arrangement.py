"""What a report leads with, and what it leaves out when most of a document was not read."""

from dataclasses import dataclass

from verify.report.coverage import obstacles
from verify.results import Report, Result, Status

MOST_IN_FULL = 5  # results that the reader could not get through, before a report is condensed
MOST_INSTANCES = 5  # results whose instances a condensed report prints
REFUTED, SUSPECTED, OTHER = range(3)


@dataclass(frozen=True)
class Arrangement:
    is_condensed: bool
    refuted: list[Result]
    suspected: list[Result]  # results and chains with an instance, under a partial context
    mentioned: list[Result]  # more of those, given by their places alone
    detailed: list[Result]  # the others whose statements and faults are printed
    unlisted: list[Result]  # left out of the table

    @property
    def leading(self) -> list[tuple[str, list[Result]]]:
        groups = {"Refuted": self.refuted, "Broken under a partial context, so not refuted": self.suspected}
        return [(heading, results) for heading, results in groups.items() if results]


def gravity(result: Result) -> int:
    """A sort key."""
    if result.status is Status.FAILED and not result.is_chain:
        return REFUTED
    return SUSPECTED if any(outcome.instance for outcome in result.outcomes) else OTHER


def arrange(report: Report, *, brief: bool, every: bool) -> Arrangement:
    checked = (*report.results, *report.chains)
    refuted, suspected, others = ([each for each in checked if gravity(each) == n] for n in (REFUTED, SUSPECTED, OTHER))
    held_back = [each for each in report.results or report.chains if any(map(obstacles, each.outcomes))]
    if every or max(len(held_back), len(suspected)) <= MOST_IN_FULL:
        with_chains = every or (not report.results and len(report.chains) <= MOST_IN_FULL)
        detailed = [each for each in others if (with_chains if each.is_chain else _needs_detail(each, brief))]
        return Arrangement(False, refuted, suspected, [], detailed, [])
    results = [each for each in others if not each.is_chain]
    detailed = [
        each for each in results if each.internal_error or (not _is_from_document(each) and _needs_detail(each, brief))
    ]
    unlisted = [each for each in results if _is_from_document(each) and _is_fruitless(each)]
    return Arrangement(True, refuted, suspected[:MOST_INSTANCES], suspected[MOST_INSTANCES:], detailed, unlisted)


def _is_from_document(result: Result) -> bool:
    return result.claim.column is not None


def _is_fruitless(result: Result) -> bool:
    is_open = not any(outcome.is_decided or outcome.internal_error for outcome in result.outcomes)
    return is_open and bool(obstacles(result.claim))


def _needs_detail(result: Result, brief: bool) -> bool:
    """The author of a document needs to see how even a proved result was understood."""
    return not result.ok or _is_from_document(result) or (result.erratum and not brief)
