"""Drawing consequences: lemmas are applied, and universal facts taken at the mentioned points."""

from collections.abc import Iterable
from functools import lru_cache

from verify.kernel import Proof
from verify.properties import subgradient
from verify.prover import derive
from verify.prover.arithmetic import settle
from verify.prover.conditions import side, use_member
from verify.prover.context import Context, Prove, freed
from verify.prover.instances import choices
from verify.prover.mentions import Mentions, core_of
from verify.prover.naturals import use_discreteness
from verify.prover.ranges import outside_binders
from verify.prover.tools import applications
from verify.terms import REAL, Op, Operator, Term, unnamed
from verify.terms.build import conjuncts, domain_of, natural

MAX_PASSES = 3
MAX_UNROLLED = 2  # steps of a recurrence that are followed back


def _use_inclusions(context: Context) -> None:
    """A point of a subset of a ball has a bounded norm."""
    for inclusion in [fact for fact in context.others if fact.conclusion.op is Op.SUBSET]:
        smaller, larger = inclusion.conclusion.args
        if unnamed(larger).op is Op.BALL:
            for fact in [fact for fact in context.others if fact.conclusion.op is Op.MEMBER]:
                if fact.conclusion.args[1] is smaller:
                    context.add(
                        derive.detach(derive.specialize(derive.unfold(inclusion), fact.conclusion.args[:1]), fact)
                    )


def use_conditionals(context: Context) -> None:
    _use_inclusions(context)
    use_discreteness(context, side)
    for conditional in context.conditionals:  # which grows meanwhile
        if conditional.conclusion.args[1] not in context.known:
            if (guard := side(context, conditional.conclusion.args[0])) is not None:
                context.add(derive.detach(conditional, guard))


def has_reasons(context: Context) -> bool:
    """Whether a result that the author has given values for is still to be applied."""
    return any(tool.bindings and ("cited", tool) not in context.done for tool in context.search.tools)


def use_cited(context: Context, formulas: Iterable[Term], prove: Prove) -> None:
    """The author has said that these apply, so their conditions get a full proof."""
    formulas = list(formulas)
    for tool in context.search.tools:
        if tool.is_cited and ("cited", tool) not in context.done:
            context.done.add(("cited", tool))
            for fact in list(applications(context, tool, Mentions(context, formulas))):
                if (free := freed(context, fact, prove)) is not None:
                    context.add(free)
                    context.written.append(free.conclusion)
                    context.cited.append(free)


def _use_recurrences(context: Context, formulas: list[Term]) -> list[Term]:
    """Lemmas must see the projections, proximal points, subgradients and functions that the written terms stand for."""
    for member in dict.fromkeys(t for formula in formulas for t in outside_binders(formula) if t.op is Op.AT):
        use_member(context, member)
    hiding = [universal for universal in context.universals if _hides_a_step(universal.conclusion)]
    new: list[Term] = []
    for _ in range(MAX_UNROLLED if hiding else 0):
        mentions = Mentions(context, formulas + new)
        for universal in hiding:
            for values in choices(context, universal.conclusion, mentions):
                conditional = derive.specialize(universal, values)
                if _is_written(context, core_of(conditional.conclusion)[1], mentions):
                    if (fact := freed(context, conditional, side)) is not None and fact.conclusion not in new:
                        context.add(fact)
                        new.append(fact.conclusion)
    context.written += [formula for formula in new if formula not in context.written]
    return new


@lru_cache(maxsize=1 << 10)
def _hides_a_step(universal: Term) -> bool:
    bound, body = universal.args
    if bound.sort != REAL or body.op is not Op.IMPLIES or natural(bound) not in conjuncts(body.args[0]):
        return False
    return any(t.op in (Op.PROJECTION, Op.PROX) or t.data == subgradient.name for t in body.subterms())


def _is_written(context: Context, formula: Term, mentions: Mentions) -> bool:
    """Whether the term that an equation defines is mentioned. If not, the equation would only bring in later ones."""
    defined = [part.args[0] for part in formula.subterms() if part.op is Op.EQ and part.args[0].op is Op.APPLY]
    return all(context.value(term.args[1]) in map(context.value, mentions.points(term.args[0])) for term in defined)


def use_tools(context: Context, formulas: Iterable[Term]) -> None:
    """Until no new property appears."""
    settle(context)
    formulas = list(formulas)
    mentions = Mentions(context, [*formulas, *_use_recurrences(context, formulas)])
    for _ in range(MAX_PASSES):
        use_conditionals(context)
        before = len(context.properties)
        for tool in context.search.tools:
            for fact in list(applications(context, tool, mentions)):
                if (free := freed(context, fact, side)) is not None:
                    context.add(free)
                    context.done.add(("lemma", free))
        if len(context.properties) == before:
            break
    settle(context)


def instantiate(
    context: Context, formulas: Iterable[Term], universals: Iterable[Proof] | None = None, *, widely: bool = False
) -> None:
    formulas = list(formulas)
    settle(context, [f for f in formulas if f.op is not Op.FORALL])
    mentions = Mentions(context, formulas)
    for universal in context.universals if universals is None else universals:  # nested ones join the list
        is_optional = not widely and ("lemma", universal) in context.done
        for values in choices(context, universal.conclusion, mentions):
            key = "instance", universal.conclusion, tuple(map(context.value, values))
            if key in context.done:
                continue
            context.search.tick()
            conditional = derive.specialize(universal, values)
            if is_optional and _bounds_a_stranger(context, conditional.conclusion, formulas):
                continue
            if (fact := freed(context, conditional, side)) is not None:
                context.done.add(key)
                context.add(fact)
    use_conditionals(context)


def _bounds_a_stranger(context: Context, formula: Term, formulas: list[Term]) -> bool:
    """Whether it says ‖v‖ ≤ … of a v that nothing else speaks of. Such a fact mostly adds to the search."""
    while formula.op is Op.IMPLIES:
        formula = formula.args[1]
    if (
        formula.op is not Op.LE
        or formula.args[0].op is not Op.NORM
        or isinstance(formula.args[0].args[0].sort, Operator)
    ):
        return False
    vector = formula.args[0].args[0]
    known = Mentions(context, formulas + [fact.conclusion for fact in context.relations]).vectors(domain_of(vector))
    factors = {factor for other in known for factor, _ in context.value(other).factors()[1]}
    return any(factor not in factors for factor, _ in context.value(vector).factors()[1] if len(factor.terms) > 1)
