from dataclasses import dataclass

from verify.terms import Goal, Term
from verify.terms.build import all_of, implies


@dataclass(frozen=True)
class Rule:
    name: str
    description: str
    statement: Goal | None = None  # None for a rule that is code, in `logic` or `algebra`

    def formula(self) -> Term:
        """A rule's hypotheses are all that it needs: nothing is assumed to be defined."""
        if self.statement is None:
            raise ValueError(f"{self.name} has no statement to cite")
        hypotheses, conclusion = self.statement.hypotheses, self.statement.conclusion
        return implies(all_of(hypotheses), conclusion) if hypotheses else conclusion


def stated(name: str, description: str, conclusion: Term, *given: Term) -> Rule:
    return Rule(name, description, Goal(given, conclusion))
