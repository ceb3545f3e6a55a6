"""Inequalities between products of powers, such as (1 − q)ᵏ ≤ ε, by their logarithms."""

from collections.abc import Iterator

from verify.kernel import Proof
from verify.kernel.logic import instance
from verify.prover import derive
from verify.prover.conditions import side
from verify.prover.context import Context, Prove, consequence, freed
from verify.prover.mentions import core_of, factors_of, order_of, sides_of
from verify.prover.ranges import outside_binders
from verify.terms import REAL, Op, Term, as_term, unnamed
from verify.terms.build import all_of, elementary, equal, forall, is_sequence, variable

_X, _Y = variable("x"), variable("y")


def _log(term: Term) -> Term:
    return elementary("log", term)


def _grows(term: Term) -> bool:
    return (term.op is Op.POW and bool(term.args[1].free)) or (term.op is Op.ELEMENTARY and term.data == "exp")


def by_logarithms(context: Context, goal: Term, prove: Prove) -> Iterator[Proof | None]:
    if (sides := sides_of(goal)) is None or not any(_grows(factor) for each in sides for factor, _ in factors_of(each)):
        return
    if any(t.args and is_sequence(t.args[0]) and any(index.free for index in t.args[1:]) for t in goal.subterms()):
        return
    context.done.add("induction")
    laws = _Laws(context, prove)
    small, large = sides
    stated = [term for formula in context.written for term in outside_binders(formula)]
    arguments = [term.args[0] for term in stated if term.op is Op.ELEMENTARY and term.data == "log"]
    if (low := laws.expanded(small)) is None or (high := laws.expanded(large)) is None:
        return
    for argument in dict.fromkeys(arguments):
        laws.expanded(argument)
    order = order_of(goal)
    if (logs := prove(context, Term(order, (low, high)))) is not None:
        context.add(logs)
        law = forall([_X, _Y], Term(order, (_X, _Y)), [_X > 0, _Y > 0, Term(order, (_log(_X), _log(_Y)))])
        yield (proof := laws.instance(law, small, large)) and context.restated(proof, goal)


class _Laws:
    """The laws of log, each proved from the standard lemmas when it is first needed."""

    def __init__(self, context: Context, prove: Prove) -> None:
        self._context, self._prove = context, prove
        self._proved: dict[Term, Proof | None] = {}

    def instance(self, law: Term, *values: Term) -> Proof | None:
        if law not in self._proved:
            self._proved[law] = self._general(law)
        general = self._proved[law]
        return general and freed(self._context, derive.specialize(general, values), side)

    def _general(self, law: Term) -> Proof | None:
        context, (variables, _) = Context(self._context.search), core_of(law)
        operands = [context.search.fresh("u", REAL) for _ in variables]
        guarded = instance(law, operands)
        if guarded.op is Op.IMPLIES:
            context = context.assuming(guarded.args[0])
        for power in dict.fromkeys(term for term in guarded.subterms() if term.op is Op.POW):
            if definition := consequence(context, derive.rule("power", a=power.args[0], b=power.args[1]), side):
                context.learn(definition)
                context.written.append(definition.conclusion)
        if (proof := self._prove(context, guarded.args[1] if guarded.op is Op.IMPLIES else guarded)) is None:
            return None
        proof = derive.discharge(guarded.args[0], proof) if guarded.op is Op.IMPLIES else proof
        for operand in reversed(operands):
            proof = derive.generalize(operand, proof)
        return proof

    def expanded(self, term: Term) -> Term | None:
        """Its logarithm as a sum, if it is positive. The normal form learns that the two are equal."""
        context, term = self._context, unnamed(term)
        if term.op is Op.NUMBER and term.data.q != 1:
            term = Term(Op.DIV, (as_term(int(term.data.p)), as_term(int(term.data.q))))
        if (law := _law_for(term)) is not None and (parts := self._parts(term)) is not None:
            if (equation := self.instance(law, *term.args)) is not None:
                for fact in derive.parts(equation):
                    context.add(fact)
                context.learn(derive.parts(equation)[-1])
                return parts
        if (positive := side(context, term > 0)) is None:
            return None
        context.add(positive)
        return _log(term)

    def _parts(self, term: Term) -> Term | None:
        if term.data == "exp":
            return term.args[0]
        if (first := self.expanded(term.args[0])) is None:
            return None
        if term.op in (Op.POW, Op.ELEMENTARY):
            return term.args[1] * first if term.op is Op.POW else first / 2
        second = self.expanded(term.args[1])
        return None if second is None else first + second if term.op is Op.MUL else first - second


def _law_for(term: Term) -> Term | None:
    """For all its operands: it is positive, and has this logarithm."""
    logs = {
        Op.MUL: (_log(_X) + _log(_Y), [_X > 0, _Y > 0]),
        Op.DIV: (_log(_X) - _log(_Y), [_X > 0, _Y > 0]),
        Op.POW: (_Y * _log(_X), [_X > 0]),
        "exp": (_X, []),
        "sqrt": (_log(_X) / 2, [_X > 0]),
    }
    if (found := logs.get(term.data if term.op is Op.ELEMENTARY else term.op)) is None:
        return None
    operands = (_X, _Y)[: len(term.args)]
    general = Term(term.op, operands, term.data)
    return forall(operands, all_of([general > 0, equal(_log(general), found[0])]), found[1])
