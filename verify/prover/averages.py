"""Goals with finite sums or expectations, which the normal form has already taken term by term.

Either the whole goal is one sum or expectation of something nonnegative, or every fact about a general
term is summed, and the linear program combines the sums. Telescoping is then one more equation.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from flint import fmpq

from verify.kernel import Combination, Inference, Product, Proof
from verify.kernel.algebra import comparison
from verify.kernel.atoms import Kind
from verify.kernel.logic import indicator_meaning
from verify.kernel.polynomial import UNIT, Quotient
from verify.prover import derive
from verify.prover.arithmetic import LINEAR, PRODUCTS, fact_rows, refute, settle, with_atom_rows
from verify.prover.conditions import Deeper, Prove, by_identity, side
from verify.prover.context import Context
from verify.prover.mentions import Mentions, replaced
from verify.prover.norms import add_norm_facts
from verify.prover.rows import as_fact
from verify.prover.saturation import instantiate, use_conditionals, use_tools
from verify.terms import OUTCOMES, REAL, Op, Term, as_term, body_at, substitute, value_at
from verify.terms.build import all_of, domain_of, function, inner, natural, norm, zero
from verify.terms.ops import BINDERS

MAX_EXPANDED = 8  # terms of a sum with constant limits
MAX_LIFTED = 200

_AVERAGES = (Op.SUM, Op.EXPECTATION)


@dataclass(frozen=True)
class Range:
    """What an average runs over: the limits of a sum, or none for an expectation."""

    limits: tuple[Term, ...]
    index: Term

    def total(self, body: Term) -> Term:
        return Term(Op.SUM if self.limits else Op.EXPECTATION, (function(self.index, body), *self.limits))

    def count(self) -> Term:
        return self.limits[1] + 1 - self.limits[0] if self.limits else as_term(1)

    def within(self) -> Term:
        i = self.index
        return all_of([natural(i), self.limits[0] <= i, i <= self.limits[1]] if self.limits else [])

    def monotone(self, body: Term) -> Proof:
        f = function(self.index, body)
        if self.limits:
            return derive.rule("sum-monotone", phi=f, a=self.limits[0], b=self.limits[1])
        return derive.rule("mean-monotone", Z=f)


def _written(context: Context) -> list[Term]:
    """The averages that are written outside any binder, the goal's first."""
    found, pending = dict[Term, None](), context.written[::-1]
    while pending:
        if (term := pending.pop()).op in _AVERAGES:
            found[term] = None
        if term.op not in BINDERS:
            pending += term.args[::-1]
    return list(found)


def _ranges(context: Context) -> Iterator[tuple[Range, list[Term]]]:
    groups: dict[object, list[Term]] = {}
    for term in _written(context):
        groups.setdefault(tuple(map(context.value, term.args[1:])), []).append(term)
    for first, *others in groups.values():
        index = context.search.fresh("i", REAL) if first.op is Op.SUM else context.search.fresh("ω", OUTCOMES)
        yield Range(first.args[1:], index), [first, *others]


def _apply(context: Context, conditional: Proof, prove: Prove = side) -> bool:
    if conditional.conclusion.op is Op.IMPLIES:
        if (guard := prove(context, conditional.conclusion.args[0])) is None:
            return False
        conditional = derive.detach(conditional, guard)
    context.add(conditional)
    return True


def _average_atoms(context: Context) -> list[Term]:
    atoms = sorted({atom for row in fact_rows(context) for atom in row.polynomial.atoms()})
    terms = (term for atom in atoms for term in _outside_binders(context.atom(atom)))
    return list(dict.fromkeys(term for term in terms if term.op in _AVERAGES))


def _outside_binders(term: Term) -> Iterator[Term]:
    yield term
    if term.op not in BINDERS:
        for arg in term.args:
            yield from _outside_binders(arg)


def add_identities(context: Context) -> bool:
    """What the definitions say of the sums and expectations at hand. Whether there are any."""
    for _ in range(MAX_EXPANDED):
        settle(context)
        averages = _average_atoms(context)
        new = [term for term in averages if ("identities", term) not in context.done]
        if not new:
            return bool(averages)
        values = {context.value(term) for term in averages}
        for term in new:
            context.done.add(("identities", term))
            _add_inner(context, term)
            if term.op is Op.SUM:
                _add_sum_identities(context, term, values)
    return True


def _add_inner(context: Context, average: Term) -> None:
    """The average of ⟨v, X⟩ is ⟨v, the average of X⟩."""
    f, *limits = average.args
    index = context.search.fresh("i", domain_of(f))
    value = context.value(f(index))
    for atom in value.numerator.atoms():
        if (
            context.atoms[atom].kind is Kind.INNER
            and (rest := value / context.value(context.atom(atom))).denominator == value.denominator
        ):
            for fixed, moving in (sides := context.atom(atom).args, sides[::-1]):
                if index not in fixed.free:
                    random = function(index, context.term(rest) * moving)
                    if limits:
                        context.add(derive.rule("sum-inner", v=fixed, gamma=random, a=limits[0], b=limits[1]))
                    else:
                        _apply(context, derive.rule("mean-inner", v=fixed, X=random))


def _add_sum_identities(context: Context, total: Term, others: set[Quotient]) -> None:
    f, first, last = total.args
    limits, i = {"a": first, "b": last}, context.search.fresh("i", REAL)
    count = context.value(last + 1 - first).constant()
    if _apply(context, derive.rule("empty-sum", gamma=f, **limits)):
        return
    if context.value(f(i)).constant() is not None:
        _apply(context, derive.rule("telescope", gamma=function(i, i), **limits))
        return
    shorter = (Term(Op.SUM, (f, first, last - 1)), Term(Op.SUM, (f, first + 1, last)))
    is_short = count is not None and count <= MAX_EXPANDED
    rule = derive.rule("sum", gamma=f, **limits)
    for position, part in enumerate(shorter):
        if context.value(part) in others or (is_short and position == 0):
            if (guard := side(context, rule.conclusion.args[0])) is not None:
                context.add(derive.parts(derive.detach(rule, guard))[position])
                context.written.append(f(first if position else last))
    if context.value(Term(Op.SUM, (function(i, f(i + 1)), first, last))) in others:
        _apply(context, derive.rule("telescope", gamma=f, **limits))


def add_termwise_bound(context: Context, focus: Sequence[Proof], prove: Prove) -> bool:
    """Try to show the goal term by term."""
    compared = comparison(focus[0].conclusion) if len(focus) == 1 else None
    if compared is None or compared[0] not in (Op.GE, Op.GT):
        return False
    slack = -compared[1]
    for over, averages in _ranges(context):
        rest = replaced(slack, {average: zero(average.sort) for average in averages})
        body = replaced(slack, {average: value_at(average.args[0], over.index) for average in averages}) - rest
        if rest is slack or context.value(over.total(body)) != context.value(slack - rest):
            continue
        spread = [body + rest / over.count()] if side(context, over.count() > 0) else []
        for summand in spread + ([body] if over.limits else []):
            if _apply(context, over.monotone(summand), prove):
                return True
    return False


def add_lifted_facts(context: Context) -> None:
    for over, averages in _ranges(context):
        general = context.assuming(over.within())
        summands = [value_at(average.args[0], over.index) for average in averages]
        summands = [summand if summand.sort == REAL else norm(summand) for summand in summands]
        if over.limits:  # the next term too, so that a sum can telescope
            summands += [substitute(summand, {over.index: over.index + 1}) for summand in summands]
        general.written = summands + general.written
        use_tools(general, general.written)
        instantiate(general, general.written)
        for fact in _general_facts(general, over, summands)[:MAX_LIFTED]:
            _lift(context, general, over, fact)
        for end in (over.limits[0], over.limits[1] + 1) if over.limits else ():  # where a telescoping sum stops
            vectors = Mentions(general, [fact.conclusion for fact in general.relations]).vectors()
            ends = [term for term in [*summands[: len(averages)], *map(norm, vectors)] if over.index in term.free]
            context.written += [substitute(term, {over.index: end}) for term in ends[:MAX_EXPANDED]]
    add_identities(context)
    instantiate(context, context.written)


def _general_facts(general: Context, over: Range, summands: Sequence[Term]) -> list[Proof]:
    """Inequalities about a general term, in its normal form, and the equations that tie that form to the text."""
    vectors = [
        v
        for v in Mentions(general, summands).vectors() + Mentions(general, summands).vectors(REAL)
        if over.index in v.free
    ]
    for vector in vectors:
        general.add(derive.rule("norm", u=vector))
        for spread in (vector, over.count() * vector - over.total(vector)):
            general.add(_square(spread))
    add_norm_facts(general, [])
    moving = [
        row
        for row in with_atom_rows(general, fact_rows(general), set())
        if any(general.atoms.depends_on(atom, over.index) for atom in row.polynomial.atoms())
    ]
    opposite = [row.multiple(-UNIT) for row in moving if row.op is Op.EQ]
    ties = list(summands)
    if over.limits:
        atoms = {atom for row in moving for atom in row.polynomial.atoms()}
        for atom in sorted(atom for atom in atoms if general.atoms.depends_on(atom, over.index)):
            following = substitute(general.atom(atom), {over.index: over.index + 1})
            if general.value(following).atoms() <= atoms:
                ties.append(following)
    plain = [(term, general.term(general.value(term))) for term in ties]
    halves = [by_identity(general, half) for a, b in plain for half in (a <= b, b <= a)]
    return [*filter(None, halves), *(as_fact(general, row) for row in moving + opposite)]


def _square(root: Term) -> Proof:
    goal = inner(root, root) >= 0
    falsity = Combination(
        (Product(fmpq(1), (derive.assume(derive.opposite(goal)),)), Product(fmpq(1), squares=(root,)))
    )
    return derive.by_contradiction(goal, falsity)


def _lift(context: Context, general: Context, over: Range, fact: Proof) -> None:
    compared = comparison(fact.conclusion)
    if compared is None or context.value(over.total(compared[1])).is_zero():
        return
    rule = over.monotone(compared[1])
    condition, everywhere = rule.conclusion.args[0].args
    if (met := side(context, condition)) is None:
        return
    body = body_at(everywhere, over.index)
    wanted = body.args[1] if over.limits else body
    weak = Combination((Product(fmpq(1), (derive.assume(derive.opposite(wanted)),)), Product(fmpq(1), (fact,))))
    proof = general.close(derive.by_contradiction(wanted, weak))
    proof = (
        derive.discharge(over.within(), proof)
        if over.limits
        else derive.detach(derive.discharge(over.within(), proof), derive.TRUTH)
    )
    context.add(derive.detach(rule, derive.join([met, derive.generalize(over.index, proof, everywhere)])))


def with_averages(
    plain: Context, full: Context, focus: Sequence[Proof], depth: int, prove: Deeper
) -> Iterator[Proof | None]:
    termwise = plain.child()
    termwise.done.add("termwise")
    if add_termwise_bound(termwise, focus, partial(prove, depth=max(depth - 1, -1))):
        add_identities(termwise)
        yield refute(termwise, focus, LINEAR)
    lifted = full.child()
    add_lifted_facts(lifted)
    yield refute(lifted, focus, LINEAR)
    if depth >= 0:
        yield refute(lifted, focus, PRODUCTS)


def add_indicators(context: Context) -> None:
    for atom in {atom for row in fact_rows(context) for atom in row.polynomial.atoms()}:
        if context.atoms[atom].kind is Kind.INDICATOR:
            (event,) = context.atom(atom).args
            context.add(Inference("indicator", indicator_meaning(event), terms=(event,)))
            use_conditionals(context)
