"""Drawing consequences: lemmas are applied, and universal facts taken at the mentioned points."""

from collections.abc import Iterable

from verify.kernel import Proof
from verify.prover import derive
from verify.prover.arithmetic import settle
from verify.prover.conditions import Prove, side
from verify.prover.context import Context
from verify.prover.instances import choices
from verify.prover.mentions import Mentions
from verify.prover.tools import applications
from verify.terms import Op, Term, unnamed

MAX_PASSES = 3


def _guarded(context: Context, fact: Proof, prove: Prove) -> Proof | None:
    """The fact without its conditions, if they hold."""
    while fact.conclusion.op is Op.IMPLIES:
        if (guard := prove(context, fact.conclusion.args[0])) is None:
            return None
        fact = derive.detach(fact, guard)
    return fact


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
    for conditional in context.conditionals:  # which grows meanwhile
        if conditional.conclusion.args[1] not in context.known:
            if (guard := side(context, conditional.conclusion.args[0])) is not None:
                context.add(derive.detach(conditional, guard))


def use_cited(context: Context, formulas: Iterable[Term], prove: Prove) -> None:
    """The author has said that these apply, so their conditions get a full proof."""
    formulas = list(formulas)
    for tool in context.search.tools:
        if tool.is_cited and ("cited", tool) not in context.done:
            context.done.add(("cited", tool))
            for fact in list(applications(context, tool, Mentions(context, formulas))):
                if (free := _guarded(context, fact, prove)) is not None:
                    context.add(free)
                    context.written.append(free.conclusion)
                    context.cited.append(free)


def use_tools(context: Context, formulas: Iterable[Term]) -> None:
    """Until no new property appears."""
    settle(context)
    mentions = Mentions(context, formulas)
    for _ in range(MAX_PASSES):
        use_conditionals(context)
        before = len(context.properties)
        for tool in context.search.tools:
            for fact in list(applications(context, tool, mentions)):
                if (free := _guarded(context, fact, side)) is not None:
                    context.add(free)
        if len(context.properties) == before:
            break
    settle(context)


def instantiate(context: Context, formulas: Iterable[Term], universals: Iterable[Proof] | None = None) -> None:
    formulas = list(formulas)
    settle(context, [f for f in formulas if f.op is not Op.FORALL])
    mentions = Mentions(context, formulas)
    for universal in context.universals if universals is None else universals:  # nested ones join the list
        for values in choices(context, universal.conclusion, mentions):
            key = "instance", universal.conclusion, tuple(map(context.value, values))
            if key not in context.done:
                context.search.tick()
                if (fact := _guarded(context, derive.specialize(universal, values), side)) is not None:
                    context.done.add(key)
                    context.add(fact)
    use_conditionals(context)
