"""A certificate, told in words."""

import re
from collections.abc import Iterator

from verify.kernel import Citation, Combination, Inference, Multiple, Product, Proof, Theorem
from verify.printing import text
from verify.terms import REAL, Op, Term
from verify.terms.build import norm

_PASSES_ON = ("pick", "detach", "specialize", "definition", "normal form")
_NUMBERED = re.compile(r"([^\W\d_]?)#(\d*)")


def in_words(theorem: Theorem) -> list[str]:
    """A line for each case and each sum that matters, with the sum's terms indented below it."""
    lines = list(_Teller().tell(theorem.certificate, is_main=True))
    return _with_plain_names(lines or ["It is one of the hypotheses."])


def _with_plain_names(lines: list[str]) -> list[str]:
    """The search numbers its own variables, as in t#12. Primes are easier to read."""
    numbered: dict[str, list[str]] = {}

    def plain(match: re.Match[str]) -> str:
        seen = numbered.setdefault(match[1], [])
        if match[2] not in seen:
            seen.append(match[2])
        return match[1] + ("′" if match[2] else "u′") + "′" * seen.index(match[2])

    return [_NUMBERED.sub(plain, line) if "#" in line else line for line in lines]


def _origin(fact: Proof) -> tuple[Proof, tuple[Term, ...]]:
    """The property, citation or assumption that a fact is an instance of, and the values it was taken at."""
    values: tuple[Term, ...] = ()
    while isinstance(fact, Inference) and fact.conclusion.op is not Op.HAS:
        if fact.rule == "specialize":
            values = fact.terms + values
        elif fact.rule not in (*_PASSES_ON, "generalize", "discharge"):
            break
        fact = fact.premises[0]
    return fact, values


def _is_named(fact: Proof) -> bool:
    origin, _ = _origin(fact)
    return origin.conclusion.op is Op.HAS or (isinstance(origin, Citation) and origin.name != "norm")


def _is_sign(fact: Proof) -> bool:
    formula = fact.conclusion
    return formula.op in (Op.GE, Op.GT) and formula.args[1].op is Op.NUMBER and formula.args[1].data == 0


def _bracketed(term: Term) -> str:
    return f"({text(term)})" if term.op in (Op.ADD, Op.SUB, Op.NEG) else text(term)


class _Teller:
    def __init__(self) -> None:
        self._told: set[Proof] = set()

    def tell(self, proof: Proof, *, is_main: bool, goal: Term | None = None) -> Iterator[str]:
        """Side conditions are told only where they rest on a lemma or a property."""
        if proof in self._told:
            return
        self._told.add(proof)
        if isinstance(proof, Combination):
            yield from self._sum(proof, goal, is_main)
        elif isinstance(proof, Citation):
            yield from [f"It is an instance of {proof.name}."] if is_main else []
        elif proof.rule == "cases":
            for case, branch in zip(proof.premises[0].conclusion.args, proof.premises[1:], strict=True):
                lines = list(self.tell(branch, is_main=is_main, goal=goal))
                yield from [f"If {text(case)}:", *(f"  {line}" for line in lines)] if lines else []
        elif proof.rule == "enclosure":
            yield f"{text(proof.conclusion)}, by ball arithmetic on a subdivided box."
        elif proof.rule == "induction":
            for label, premise in zip(
                ("By induction. At 0:", "From one number to the next:"), proof.premises, strict=True
            ):
                yield from [label, *(f"  {line}" for line in self.tell(premise, is_main=True))]
        elif proof.rule == "contradiction":
            yield from self.tell(proof.premises[0], is_main=is_main, goal=proof.conclusion)
        else:
            for position, premise in enumerate(proof.premises):
                is_condition = (proof.rule, position) in (("detach", 1), ("obtain", 0), ("continuity", 0))
                yield from self.tell(premise, is_main=is_main and not is_condition, goal=goal)

    def _sum(self, combination: Combination, goal: Term | None, is_main: bool) -> Iterator[str]:
        facts = [fact for product in combination.products for fact in product.facts]
        facts += [multiple.equation for multiple in combination.multiples]
        if (
            goal is not None
            and len(facts) == 3
            and all(f.conclusion.args in (goal.args, goal.args[::-1]) for f in facts[1:])
        ):
            for half in facts[1:]:  # an equation, as two inequalities
                yield from self.tell(half, is_main=is_main)
            return
        for fact in facts:
            is_work = _is_sign(fact) and fact.conclusion.args[0].op in (Op.ADD, Op.SUB) and _origin(fact)[0] is fact
            yield from self.tell(fact, is_main=is_main and is_work)
        if not is_main and not any(_is_named(fact) and not _is_sign(fact) for fact in facts):
            return
        is_single = len(combination.products) + len(combination.multiples) == len(facts) == 1
        if goal is not None and is_single and facts[0].conclusion.op is Op.NOT:
            yield f"{text(goal)}, by expanding both sides."
            return
        lead = "The hypotheses fail, since" if goal is None else f"{text(goal)}, or else"
        yield f"{lead} these terms, all ≥ 0 and one > 0, would add up to 0:"
        yield from (f"  {self._product(product, goal)}" for product in combination.products)
        yield from (f"  {self._multiple(multiple)}" for multiple in combination.multiples)

    def _product(self, product: Product, goal: Term | None) -> str:
        factors = [self._fact(fact, goal) for fact in sorted(product.facts, key=_is_sign)]
        squares = [f"{_bracketed(root)}²" if root.sort == REAL else f"{text(norm(root))}²" for root in product.squares]
        factors += [f"the square {square}" for square in squares]
        return " × ".join(factors + ([str(product.weight)] if product.weight != 1 or not factors else []))

    def _multiple(self, multiple: Multiple) -> str:
        return f"{self._fact(multiple.equation, None)} × {_bracketed(multiple.multiplier)}"

    def _fact(self, fact: Proof, goal: Term | None) -> str:
        formula = fact.conclusion
        if formula.op is Op.NOT and formula.args[0] is goal:
            return "the amount by which it fails"
        if _is_sign(fact):
            return _bracketed(formula.args[0])
        origin, values = _origin(fact)
        at = f" at ({', '.join(map(text, values))})" if values else ""
        if isinstance(origin, Citation):
            return f"{origin.name} [{text(formula)}]" if origin.values else f"{origin.name}{at}"
        if origin.conclusion.op is Op.HAS:
            return f"“{text(origin.conclusion)}”{at}"
        return f"[{text(formula)}]"
