"""What a report leads with, and what it leaves out when most of a document was not read."""

from dataclasses import dataclass

from verify.report.coverage import obstacles
from verify.results import Report, Result, Status

MOST_IN_FULL = 5  # results that the reader could not get through, before a report is condensed
MOST_INSTANCES = 5  # results whose instances are sketched
REFUTED, SUSPECTED, OTHER = range(3)


@dataclass(frozen=True)
class Arrangement:
    is_condensed: bool
    refuted: list[Result]
    suspected: list[Result]  # with an instance under a partial context, printed in full
    sketched: list[Result]  # more of those, in a few lines each
    mentioned: list[Result]  # and more, by their places alone
    detailed: list[Result]  # the others whose statements and faults are printed
    unlisted: list[Result]  # left out of the table


def gravity(result: Result) -> int:
    """A sort key."""
    if result.status is Status.FAILED and not result.is_chain:
        return REFUTED
    return SUSPECTED if any(outcome.instance for outcome in result.outcomes) else OTHER


def arrange(report: Report, *, brief: bool, every: bool) -> Arrangement:
    checked = (*report.results, *report.chains)
    refuted, suspected, others = ([each for each in checked if gravity(each) == n] for n in (REFUTED, SUSPECTED, OTHER))
    suspected.sort(key=_doubtfulness)
    main = report.results or report.chains
    is_condensed = not every and sum(any(map(obstacles, each.outcomes)) for each in main) > MOST_IN_FULL
    # Chains lack most of their context, so beside results they get little room.
    in_full = [] if is_condensed else checked if every else main
    full = set(map(id, in_full))
    short = [each for each in suspected if id(each) not in full]
    detailed = [
        each
        for each in others
        if id(each) in full or each.internal_error or not (each.is_chain or _is_from_document(each))
        if each.is_chain or _needs_detail(each, brief)
    ]
    return Arrangement(
        is_condensed,
        refuted,
        [each for each in suspected if id(each) in full],
        short[:MOST_INSTANCES],
        short[MOST_INSTANCES:],
        detailed,
        [each for each in others if is_condensed and not each.is_chain and _is_fruitless(each)],
    )


def _doubtfulness(result: Result) -> tuple[bool, bool, int]:
    """An instance likelier shows a mistake where other steps hold, and where little is missing from the context."""
    doubts = min(len(outcome.partial) for outcome in result.outcomes if outcome.instance)
    return result.is_chain, not any(outcome.is_decided for outcome in result.outcomes), doubts


def _is_from_document(result: Result) -> bool:
    return result.claim.column is not None


def _is_fruitless(result: Result) -> bool:
    is_open = not any(outcome.is_decided or outcome.internal_error for outcome in result.outcomes)
    return is_open and bool(obstacles(result.claim))


def _needs_detail(result: Result, brief: bool) -> bool:
    """The author of a document needs to see how even a proved result was understood."""
    return not result.ok or _is_from_document(result) or (result.erratum and not brief)
