"""A goal that is, symbol for symbol, an instance of a universal fact."""

from functools import lru_cache

from verify.kernel import Proof
from verify.prover import derive
from verify.prover.context import Context, Prove
from verify.terms import Op, Term, substitute, unnamed
from verify.terms.build import fresh
from verify.terms.ops import BINDERS


def by_matching(context: Context, goal: Term, side: Prove) -> Proof | None:
    for universal in list(context.universals):
        unknowns, body = list[Term](), universal.conclusion
        while body.op is Op.FORALL:
            unknowns.append(body.args[0])
            body = body.args[1]
        for pattern, path in _conclusions(body, ()):
            values: dict[Term, Term] = {}
            if _match(pattern, goal, unknowns, values) and len(values) == len(unknowns):
                instance = derive.specialize(universal, [values[unknown] for unknown in unknowns])
                fact = _follow(context, instance, path, side)
                if fact is not None and (proof := context.find(goal, [fact])) is not None:
                    return proof
    return None


@lru_cache(maxsize=1 << 12)
def _conclusions(formula: Term, path: tuple[int, ...]) -> list[tuple[Term, tuple[int, ...]]]:
    """What the formula gives under its conditions, each with the argument positions that lead to it."""
    if formula.op is Op.IMPLIES:
        return _conclusions(formula.args[1], (*path, 1))
    if formula.op is Op.AND:
        return [found for i, part in enumerate(formula.args) for found in _conclusions(part, (*path, i))]
    return [(formula, path)]


def _follow(context: Context, fact: Proof, path: tuple[int, ...], side: Prove) -> Proof | None:
    for position in path:
        if fact.conclusion.op is Op.AND:
            fact = derive.parts(fact)[position]
        elif (guard := side(context, fact.conclusion.args[0])) is not None:
            fact = derive.detach(fact, guard)
        else:
            return None
    return fact


def _match(pattern: Term, term: Term, unknowns: list[Term], values: dict[Term, Term]) -> bool:
    if pattern in unknowns:
        return pattern.sort == term.sort and values.setdefault(pattern, term) is term
    pattern, term = unnamed(pattern), unnamed(term)
    if pattern.op is not term.op or pattern.sort != term.sort or len(pattern.args) != len(term.args):
        return False
    if pattern.op in BINDERS:
        if term.args[0].sort != pattern.args[0].sort:
            return False
        renamed = fresh("?", term.args[0].sort, pattern, term)
        bodies = (substitute(binder.args[1], {binder.args[0]: renamed}) for binder in (pattern, term))
        return _match(next(bodies), next(bodies), unknowns, values) and all(
            renamed not in value.free for value in values.values()
        )
    return pattern.data == term.data and all(
        _match(part, other, unknowns, values) for part, other in zip(pattern.args, term.args, strict=True)
    )
