"""The one way to obtain a `Theorem`."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from weakref import WeakSet

from verify.kernel.algebra import Algebra
from verify.kernel.arithmetic import check_combination
from verify.kernel.atoms import Atoms
from verify.kernel.calculus import NoRule
from verify.kernel.certificate import Citation, Combination, Inference, Proof, Rejected, premises_of
from verify.kernel.enclosure import holds_on_box
from verify.kernel.logic import INFERENCES, Assumptions, Sequent, Use
from verify.kernel.polynomial import TooLarge
from verify.kernel.rules import RULES
from verify.properties import meaning
from verify.terms import FORMULA, Goal, IllTyped, substitute


@dataclass(frozen=True, eq=False)
class Theorem:
    goal: Goal
    certificate: Proof
    cited: Mapping[str, "Theorem"]
    rules: frozenset[str]  # with those under the cited theorems

    @property
    def citations(self) -> frozenset[str]:
        return frozenset(self.cited)


# A copy or a hand-made Theorem is not in here, so it cannot be cited.
_ACCEPTED: WeakSet[Theorem] = WeakSet()


def check(goal: Goal, certificate: Proof, theorems: Mapping[str, Theorem] = MappingProxyType({})) -> Theorem:
    """Raises `Rejected` unless the certificate proves the goal. It may cite rules, and these theorems."""
    replay = _Replay(theorems)
    try:
        if replay.assumptions(certificate):
            raise Rejected("the certificate rests on an assumption that it never discharges")
        if certificate.conclusion is not meaning(goal):
            raise Rejected("the certificate proves another statement")
    except (IllTyped, NoRule, TooLarge, ValueError, KeyError, RecursionError) as error:
        raise Rejected(f"the certificate is malformed: {error}") from error
    if replay.atoms.used_chain_rule:
        replay.rules.add("chain-rule")
    theorem = Theorem(goal, certificate, MappingProxyType(replay.cited), frozenset(replay.rules))
    _ACCEPTED.add(theorem)
    return theorem


def _enclosure(use: Use) -> Assumptions | None:
    return use.follows_if(holds_on_box(use.algebra, use.conclusion, use.formulas, use.terms))


_INFERENCES = {**INFERENCES, "enclosure": (_enclosure, "enclosure")}


class _Replay:
    def __init__(self, theorems: Mapping[str, Theorem]) -> None:
        self.cited: dict[str, Theorem] = {}
        self.rules: set[str] = set()
        self.atoms = Atoms()
        self._theorems = theorems
        self._checked: dict[Proof, Assumptions] = {}
        self._algebras: dict[tuple[Proof, ...], Algebra] = {(): Algebra(self.atoms)}

    def assumptions(self, proof: Proof) -> Assumptions:
        """Check each node after its premises, and return what the conclusion still assumes.

        In a circle, some node comes before its premise, and looking that up raises `KeyError`.
        """
        pending, entered = [proof], set[Proof]()
        while pending:
            if (node := pending.pop()) in self._checked:
                continue
            if node not in entered:
                if type(node) not in (Inference, Citation, Combination) or node.conclusion.sort != FORMULA:
                    raise Rejected("not a node of a certificate")
                entered.add(node)
                pending += [node, *reversed(premises_of(node))]
            elif isinstance(node, Citation):
                self._checked[node] = self._citation(node)
            elif isinstance(node, Inference):
                self._checked[node] = self._inference(node)
            else:
                self._checked[node] = self._combination(node)
        return self._checked[proof]

    def _citation(self, citation: Citation) -> Assumptions:
        if citation.name in RULES:
            formula = RULES[citation.name].formula()
            self.rules.add(citation.name)
        elif (theorem := self._theorems.get(citation.name)) is not None and theorem in _ACCEPTED:
            formula = meaning(theorem.goal)
            self.cited[citation.name] = theorem
            self.rules |= theorem.rules
        else:
            raise Rejected(f"{citation.name} is cited, but not proved")
        if citation.conclusion is not substitute(formula, dict(citation.values), dict(citation.spaces)):
            raise Rejected(f"not an instance of {citation.name}")
        return frozenset()

    def _inference(self, inference: Inference) -> Assumptions:
        rule, listed_as = _INFERENCES[inference.rule]
        premises = [Sequent(self._checked[premise], premise.conclusion) for premise in inference.premises]
        used = frozenset().union(*[self._checked[fact] for fact in inference.using])
        remaining = rule(Use(inference.conclusion, premises, inference.terms, self._algebra(inference.using)))
        if remaining is None:
            raise Rejected(f"the conclusion does not follow by the rule '{inference.rule}'")
        self.rules.add(listed_as)
        return remaining | used

    def _combination(self, combination: Combination) -> Assumptions:
        remaining = frozenset().union(*[self._checked[premise] for premise in premises_of(combination)])
        check_combination(combination, self._algebra(combination.using))
        self.rules |= {"algebra", "order"}
        return remaining

    def _algebra(self, using: tuple[Proof, ...]) -> Algebra:
        if using not in self._algebras:
            self._algebras[using] = self._algebra(using[:-1]).knowing(using[-1].conclusion)
        return self._algebras[using]
