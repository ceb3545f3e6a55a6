"""The ways in which a goal can fail. A counterexample to one case is a counterexample to the goal."""

from collections.abc import Iterator
from functools import lru_cache

from verify.properties import unfold
from verify.terms import Goal, Op, Term, body_at, unnamed
from verify.terms.build import conjuncts, defined, fresh
from verify.terms.ops import OPPOSITE

# No single point witnesses the failure of these.
_NOT_UNFOLDED = (
    *("differentiable", "continuous", "continuously differentiable", "bounded below", "proximable"),
    *("bounded set", "closed set", "nonempty set", "proximinal"),
)


@lru_cache(maxsize=1 << 8)
def cases(goal: Goal) -> tuple[Goal, ...]:
    """Witnesses of quantifiers become new variables, guards become hypotheses, and properties are unfolded."""
    # Witnesses avoid the names of defined symbols too, so that a report names each thing once.
    taken = [fresh(t.name, t.sort) for t in _symbols(goal) if t.op is Op.NAMED]
    taken += [*goal.hypotheses, goal.conclusion]
    hypotheses = tuple(part for hypothesis in goal.hypotheses for part in _assumed(hypothesis, taken))
    return tuple(_failures(hypotheses, goal.conclusion, taken))


def _symbols(goal: Goal) -> Iterator[Term]:
    for formula in *goal.hypotheses, goal.conclusion:
        yield from formula.subterms()


def _witnessed(quantified: Term, taken: list[Term]) -> Term:
    witness = fresh(quantified.args[0].name, quantified.args[0].sort, *taken)
    taken.append(witness)
    return body_at(quantified, witness)


def _assumed(formula: Term, taken: list[Term]) -> Iterator[Term]:
    for part in conjuncts(formula):
        if part.op is Op.EXISTS:
            yield from _assumed(_witnessed(part, taken), taken)
        else:
            yield part


def _failures(hypotheses: tuple[Term, ...], claim: Term, taken: list[Term]) -> Iterator[Goal]:
    match claim.op, claim.args:
        case Op.AND, parts:
            for part in parts:
                yield from _failures(hypotheses, part, list(taken))
        case Op.IMPLIES, (premise, conclusion):
            yield from _failures((*hypotheses, *_assumed(premise, taken)), conclusion, taken)
        case Op.FORALL, _:
            yield from _failures(hypotheses, _witnessed(claim, taken), taken)
        case Op.NOT, (part,) if part.op in OPPOSITE:
            yield Goal(hypotheses, Term(OPPOSITE[part.op], part.args))
        case Op.HAS | Op.SUBSET, args if claim.data not in _NOT_UNFOLDED and (meaning := unfold(claim)) is not None:
            parts = tuple(part for part in conjuncts(meaning) if part.data not in _NOT_UNFOLDED)
            # A constant of the wrong sign is no counterexample, so its sign is assumed.
            signs = tuple(part for part in parts if part.op in (Op.GE, Op.GT))
            # A negative modulus asks for less than convexity, so a function that breaks it fails on any reading.
            assumed = () if claim.data == "strongly convex" else signs
            given = (*hypotheses, *assumed, *(defined(arg) for arg in args if unnamed(arg).op is not Op.VARIABLE))
            for part in parts:
                if part not in signs:
                    yield from _failures(given, part, list(taken))
        case _:
            yield Goal(hypotheses, claim)
