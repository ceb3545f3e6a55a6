"""An instance under a partial context, in a few lines. Most only show that a hypothesis stands elsewhere."""

from dataclasses import dataclass

from verify.report.evidence import Remark, missing_signs
from verify.report.page import counted
from verify.results import Result

HEADING = "Instances under a partial context"
EXPLANATION = "These are not refuted. Each is a mistake only if no hypothesis elsewhere rules the instance out."
MOST_DOUBTS = 3


@dataclass(frozen=True)
class Suspicion:
    place: str
    title: str
    formula: str
    remarks: list[Remark]


def suspicion(result: Result) -> Suspicion:
    """Of the first claim or step that has an instance."""
    (name, outcome, found), *others = ((name, each, each.instance) for name, each in result.named if each.instance)
    assumed = "; ".join([*result.hypotheses, *outcome.given])
    doubts = list(dict.fromkeys(problem.message for problem in outcome.partial or filter(None, [outcome.fault])))
    more = [f"and {len(doubts) - MOST_DOUBTS} more"] if len(doubts) > MOST_DOUBTS else []
    values = "; ".join(f"{variable} = {value}" for variable, value in found.values)
    remarks = [
        Remark("Fails at", values) if values else Remark("Fails as it stands"),
        Remark("Assuming", assumed) if assumed else Remark("With no hypothesis"),
        *([Remark("No instance was found with", missing_signs(found))] if found.nonpositive else []),
        Remark(f"Partial because: {'; '.join([*doubts[:MOST_DOUBTS], *more])}", style="dim"),
    ]
    title = f"{name} of {result.id}" + (f", and {counted(len(others), 'other')} there" if others else "")
    return Suspicion(result.place_of(outcome), title, outcome.formula, remarks)
