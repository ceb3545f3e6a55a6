"""What the facts say of one random vector: those about a whole sequence are taken at its own index."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial

from flint import fmpq

from verify.kernel import Combination, Inference, Multiple, Product, Proof
from verify.kernel.logic import indicator_meaning
from verify.prover import derive
from verify.prover.context import Context, Prove
from verify.terms import OUTCOMES, REAL, Op, Term, as_term, body_at
from verify.terms.build import indicator

Path = tuple[Term | int | None, ...]  # into a formula: a value to take, a part to pick, or a condition to prove

MAX_INDICES = 6
MAX_QUANTIFIERS = 3


@lru_cache(maxsize=1 << 12)
def _is_about_chance(formula: Term) -> bool:
    return any(term.sort == OUTCOMES or term.op in (Op.HAS_MEAN, Op.MEASURABLE) for term in formula.subterms())


def _indices(context: Context, subject: Term) -> list[Term]:
    found: list[Term] = []
    for term in subject.subterms():
        if term.op is Op.AT and term.args[1].sort == REAL:
            found += [term.args[1], term.args[1] - 1]
        elif term.op is Op.SUM:
            found += [term.args[2] + 1, term.args[2]]
    values = dict.fromkeys(context.value(index) for index in found if index.free <= subject.free)
    return [context.term(value) for value in values][:MAX_INDICES]


def _readings(formula: Term, values: Sequence[Term], path: Path = ()) -> Iterator[tuple[Term, Path]]:
    if formula.op is Op.FORALL:
        for value in values if sum(isinstance(move, Term) for move in path) < MAX_QUANTIFIERS else ():
            if value.sort == formula.args[0].sort:
                yield from _readings(body_at(formula, value), values, (*path, value))
    elif formula.op is Op.IMPLIES:
        yield from _readings(formula.args[1], values, (*path, None))
    elif formula.op is Op.AND:
        for position, part in enumerate(formula.args):
            yield from _readings(part, values, (*path, position))
    else:
        yield formula, path


def _followed(context: Context, fact: Proof, path: Path, side: Prove) -> Proof | None:
    for move in path:
        if isinstance(move, Term):
            fact = derive.specialize(fact, [move])
        elif move is not None:
            fact = derive.parts(fact)[move]
        elif (guard := side(context, fact.conclusion.args[0])) is not None:
            fact = derive.detach(fact, guard)
        else:
            return None
    return fact


def _at_outcome(context: Context, goal: Term, side: Prove, omega: Term) -> Proof | None:
    """A condition, of which some parts may be instances of what holds at every outcome."""
    if omega not in goal.free:
        return side(context, goal)
    if goal.op is Op.AND:
        parts = list(filter(None, (_at_outcome(context, part, side, omega) for part in goal.args)))
        return derive.join(parts) if len(parts) == len(goal.args) else None
    if (proof := side(context, goal)) is not None:
        return proof
    form = context.form
    found = _consequences(context, [*_indices(context, goal), omega], lambda other: form(other) == form(goal), side)
    return next((context.restated(fact, goal) for fact in found), None)


def facts_on(
    context: Context, subject: Term, is_wanted: Callable[[Term], bool], side: Prove, omega: Term | None = None
) -> Iterator[Proof]:
    """The wanted consequences of single facts, at the subject's indices and at this outcome."""
    if omega is None:
        return _consequences(context, _indices(context, subject), is_wanted, side)
    guards = partial(_at_outcome, side=side, omega=omega)
    return _consequences(context, [*_indices(context, subject), omega], is_wanted, guards)


def _consequences(
    context: Context, values: Sequence[Term], is_wanted: Callable[[Term], bool], side: Prove
) -> Iterator[Proof]:
    for fact in [*context.others, *context.universals, *context.conditionals]:
        if _is_about_chance(fact.conclusion):
            for formula, path in _readings(fact.conclusion, values):
                if is_wanted(formula) and (proof := _followed(context, fact, path, side)) is not None:
                    yield proof


def indicator_bounds(event: Term) -> Iterator[Proof]:
    """That an indicator lies between 0 and 1."""
    meanings = derive.parts(Inference("indicator", indicator_meaning(event), terms=(event,)))
    is_one, is_zero = (derive.detach(meaning, derive.assume(meaning.conclusion.args[0])) for meaning in meanings)
    for goal, slope, tight in ((indicator(event) >= 0, 1, is_zero), (indicator(event) <= 1, -1, is_one)):
        denied = Product(fmpq(1), (derive.assume(derive.opposite(goal)),))
        branches = [
            Combination((denied,) if value is tight else (denied, Product(fmpq(1))), (Multiple(value, as_term(slope)),))
            for value in (is_one, is_zero)
        ]
        yield derive.by_contradiction(goal, derive.cases(derive.excluded_middle(event), branches))
