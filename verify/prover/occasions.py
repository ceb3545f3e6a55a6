"""Lemmas that no property calls for: about finite sums, minimizers of formulas, or inequalities between gradients.

The lemma's shape says what its variables stand for. Its hypotheses are then proved, so a wrong guess costs only time.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from verify.kernel import Proof
from verify.kernel.algebra import comparison
from verify.kernel.atoms import Kind
from verify.properties import minimizer
from verify.prover.arithmetic import settle
from verify.prover.conditions import by_shape, side
from verify.prover.context import Context, Prove, freed
from verify.prover.instances import solve_for
from verify.prover.linear import linear_in
from verify.prover.mentions import Mentions, core_of, replaced
from verify.prover.ranges import outside_binders, ranges
from verify.prover.recognition import use_definitions
from verify.prover.saturation import instantiate
from verify.prover.tools import Occasion, Tool, applications, is_two_point
from verify.terms import REAL, Family, Map, Op, Space, Term, as_term, is_opaque, substitute, unnamed, value_at
from verify.terms.build import conjuncts, domain_of, fresh, function, is_sequence, variable, whole, zero

Binding = Mapping[Term, Term]


def use_occasions(context: Context, prove: Prove) -> None:
    use_definitions(context, prove)
    stated = [part for formula in context.written for part in conjuncts(formula) if is_two_point(part)]
    for fact in stated:  # which grows meanwhile
        for tool in _tools(context, Occasion.INEQUALITY):
            for binding in _inequalities(context, tool, fact):
                stated += filter(is_two_point, _apply(context, tool, binding, prove))
    for fact in [fact.conclusion for fact in context.properties if fact.conclusion.data == minimizer.name]:
        for tool in () if is_opaque(fact.args[0]) else _tools(context, Occasion.FORMULA):
            for binding in _objectives(context, tool, fact):
                _apply(context, tool, binding, side)
    if any(map(_has_sum, context.written)) or any(_has_sum(fact.conclusion) for fact in context.properties):
        _use_families(context)
        _use_sums(context)


@lru_cache(maxsize=1 << 12)
def _has_sum(formula: Term) -> bool:
    return any(term.op is Op.SUM for term in formula.subterms())


def _tools(context: Context, occasion: Occasion) -> list[Tool]:
    return [tool for tool in context.search.tools if tool.occasion is occasion and not tool.bindings]


def _apply(context: Context, tool: Tool, binding: Binding, prove: Prove) -> list[Term]:
    """What it has added."""
    aimed = replace(tool, bindings=tuple((free.name, value) for free, value in binding.items()))
    added = []
    for conditional in list(applications(context, aimed, Mentions(context, []))):
        if (fact := freed(context, conditional, prove)) is not None:
            context.add(fact)
            added.append(fact.conclusion)
    return added


def _inequalities(context: Context, tool: Tool, fact: Term) -> Iterator[Binding]:
    """The function and the constants for which the lemma's inequality is a multiple of this one."""
    assumed = next(filter(is_two_point, tool.hypotheses))
    (theirs, pattern), (ours, body) = core_of(assumed), core_of(fact)
    name, f = (next(t.args[0] for t in each.subterms() if t.op is Op.GRADIENT) for each in (pattern, body))
    if name.op is not Op.VARIABLE or not f.free.isdisjoint(ours) or domain_of(f) != ours[0].sort:
        return
    time, scale, space = variable("?t"), variable("?scale"), domain_of(f)
    points = [variable(letter, Map(REAL, space))(time) for letter in ("?x", "?y")]
    constants = {free: variable(f"?{free.name}") for free in assumed.free if free.sort == REAL}
    values = {name: f, **constants, **dict(zip(theirs, points, strict=True))}
    wanted = comparison(substitute(pattern, values, {domain_of(name): space}))
    regions = [t.args[1] for t in fact.subterms() if t.op is Op.MEMBER and t.args[0] is ours[0]]
    domain = {t.args[1]: [*regions, whole(space)][0] for t in assumed.subterms() if t.op is Op.MEMBER}
    for order in (points, points[::-1]):
        held = comparison(substitute(body, dict(zip(ours, order, strict=True))))
        if wanted is not None and held is not None:
            settle(context, [held[1]])
            found = solve_for(context, wanted[1] - scale * held[1], [scale, *constants.values()], time)
            if found is not None and side(context, found[scale] > 0):
                yield {name: f, **domain, **{free: found[unknown] for free, unknown in constants.items()}}
                return


def _objectives(context: Context, tool: Tool, fact: Term) -> Iterator[Binding]:
    """The lemma's objective is ‖F(u)‖, or a·r(u) + f(u), where r is one of the functions that the formula calls."""
    pattern = next(hypothesis for hypothesis in tool.hypotheses if hypothesis.data == minimizer.name)
    known = dict(zip(pattern.args[1:], fact.args[1:], strict=True))
    point = fresh("u", domain_of(fact.args[0]), fact)
    body = unnamed(value_at(fact.args[0], point))
    match pattern.args[0].args[1]:
        case Term(op=Op.NORM, args=(Term(op=Op.APPLY, args=(name, _)),)):
            if body.op is Op.NORM and isinstance(body.args[0].sort, Space):
                yield {**known, name: function(point, body.args[0])}
        case Term(op=Op.ADD, args=(Term(op=Op.MUL, args=(weight, called)), other)) if other.op is called.op is Op.APPLY:
            settle(context, [body])
            for atom in sorted(context.value(body).atoms()):
                call, line = context.atom(atom), linear_in(context.value(body), atom)
                if line is not None and call.op is Op.APPLY and call.args[1] is point and call.sort == REAL:
                    slope, rest = map(context.term, line)
                    if point not in slope.free | call.args[0].free:
                        parts = {called.args[0]: call.args[0], other.args[0]: function(point, rest)}
                        yield {**known, weight: slope, **parts}


def _use_families(context: Context) -> None:
    """For each function that is c·Σᵢ fᵢ."""
    before = len(context.universals)
    for f, formula in _definitions(context):
        point = context.search.fresh("u", domain_of(f))
        settle(context, [formula(point)])
        value = context.value(formula(point))
        for atom in sorted(value.atoms()):
            if context.atoms[atom].kind is Kind.SUM and (line := linear_in(value, atom)) is not None:
                total, weight = context.atom(atom), context.term(line[0])
                if (family := _family_in(total, point)) is not None and point not in weight.free:
                    rest = function(point, context.term(line[1]))
                    for tool in _tools(context, Occasion.FAMILY):
                        for binding in _family_bindings(context, tool, f, weight, family, total, rest):
                            _apply(context, tool, binding, _by_definition)
    gradients = _equations(context.universals[before:])
    before = len(context.relations)
    if gradients:
        instantiate(context, context.written, gradients)
        context.written += [fact.conclusion for fact in context.relations[before:] if _has_sum(fact.conclusion)]


def _by_definition(context: Context, goal: Term) -> Proof | None:
    """As `side`, but an equation may also be an instance of a universal one."""
    if (proof := side(context, goal)) is not None or all(term.op is not Op.EQ for term in goal.subterms()):
        return proof
    if goal.op is not Op.EQ:
        return by_shape(context, goal, _by_definition)
    inner = context.child()
    instantiate(inner, [goal], _equations(context.universals))
    proof = inner.find(goal, inner.relations)
    return proof and inner.close(proof)


def _equations(universals: list[Proof]) -> list[Proof]:
    return [universal for universal in universals if core_of(universal.conclusion)[1].op is Op.EQ]


def _definitions(context: Context) -> Iterator[tuple[Term, Term]]:
    """Real functions that hold a sum, each with its formula."""
    formulas = Mentions(context, [*context.written, *(fact.conclusion for fact in context.properties)]).formulas
    found = [(f, f) for f in formulas]
    for universal in context.universals:
        variables, body = core_of(universal.conclusion)
        if len(variables) == 1 and body.op is Op.EQ and (left := body.args[0]).op is Op.APPLY:
            if left.args[1] is variables[0] and isinstance(left.args[0].sort, Map) and is_opaque(left.args[0]):
                found.append((left.args[0], function(variables[0], body.args[1])))
    for f, formula in found:
        if isinstance(f.sort, Map) and f.sort.codomain == REAL and _has_sum(formula) and not is_sequence(f):
            yield f, formula


def _family_in(total: Term, point: Term) -> Term | None:
    """The fᵢ of Σᵢ fᵢ(point)."""
    index = variable("?i")
    match value_at(total.args[0], index):
        case Term(op=Op.APPLY, args=(Term(op=Op.AT, args=(family, position)), argument)):
            return family if position is index and argument is point else None
    return None


def _family_bindings(
    context: Context, tool: Tool, f: Term, weight: Term, family: Term, total: Term, rest: Term
) -> Iterator[Binding]:
    """The lemma assumes f(u) = c·Σᵢ fᵢ(u), perhaps plus r(u), and that each fᵢ has some property."""
    cores = [core_of(hypothesis)[1] for hypothesis in tool.hypotheses if hypothesis.op is Op.FORALL]
    equation = next((core for core in cores if core.op is Op.EQ and _has_sum(core)), None)
    each = next((core for core in cores if core.op is Op.HAS), None)
    if equation is None or each is None:
        return
    left, right = equation.args
    scaled, *others = right.args if right.op is Op.ADD else (right,)
    if scaled.op is not Op.MUL or scaled.args[1].op is not Op.SUM or left.op is not Op.APPLY:
        return
    if not others and not context.value(rest(zero(domain_of(rest)))).is_zero():
        return
    binding = {left.args[0]: f, scaled.args[0]: weight, **{other.args[0]: rest for other in others if other.args}}
    binding |= dict(zip(scaled.args[1].args[1:], total.args[1:], strict=True))
    binding |= {free: family for free in each.free if isinstance(free.sort, Family)}
    stated = list(_properties_of(context, family))
    if len(each.args) == 1 and stated:  # it may follow from another, as differentiability does
        yield binding
    for index, held in stated if len(each.args) > 1 else ():
        if held.data == each.data:
            constants = list(zip(each.args[1:-1], held.args[1:-1], strict=True))
            if all((wanted.op is Op.APPLY) == (index in constant.free) for wanted, constant in constants):
                varying = {w.args[0]: function(index, constant) for w, constant in constants if w.op is Op.APPLY}
                yield {**binding, **varying, **{w: constant for w, constant in constants if w.op is Op.VARIABLE}}


def _properties_of(context: Context, family: Term) -> Iterator[tuple[Term, Term]]:
    """An index, and what is known of the function that has it."""
    for universal in context.universals:
        index, body = universal.conclusion.args
        if index.sort == REAL:
            yield from ((index, t) for t in body.subterms() if t.op is Op.HAS and t.args[0] is family(index))


def _use_sums(context: Context) -> None:
    """For each sum of vectors whose norm is taken, or at which a function is evaluated."""
    settle(context)
    written = list(dict.fromkeys(term for formula in context.written for term in outside_binders(formula)))
    squared = {term.args[0] for term in written if term.op is Op.POW and term.args[1] is as_term(2)}
    for term in written:
        is_value = term.op is Op.APPLY and isinstance(term.args[0].sort, Map) and not is_sequence(term.args[0])
        is_length = term.op is Op.NORM and isinstance(term.args[0].sort, Space)
        if (is_value or is_length) and (found := _as_sum(context, term.args[-1])) is not None:
            op = Op.APPLY if is_value else Op.POW if term in squared else Op.NORM
            for tool in _tools(context, Occasion.SUM):
                if (left := tool.conclusion.args[0]).op is op and (binding := _sum_binding(left, term, *found)):
                    context.written += _apply(context, tool, binding, side)


def _as_sum(context: Context, vector: Term) -> tuple[Term, Term, Term] | None:
    """The mean, from one index to another, that equals the vector: its general term, and the two indices."""
    plain = context.term(context.value(vector), domain_of(vector))
    groups = [(over, sums) for over, sums in ranges(context, [plain]) if over.limits]
    if len(groups) != 1:
        return None
    ((over, sums),) = groups
    general = replaced(plain, {total: over.count() * value_at(total.args[0], over.index) for total in sums})
    return function(over.index, general), over.limits[0], over.limits[1]


def _sum_binding(left: Term, term: Term, general: Term, first: Term, last: Term) -> Binding | None:
    """The lemma speaks of Σᵢ γ(i), or of that divided by the number of terms."""
    total = next(part for part in left.subterms() if part.op is Op.SUM)
    index, body = general.args
    if not any(part.op is Op.DIV and part.args[0] is total for part in left.subterms()):
        general = function(index, body / (last + 1 - first))
    summand = unnamed(value_at(total.args[0], index))
    if summand.op is not Op.APPLY:
        return None
    binding = {summand.args[0]: general, total.args[1]: first, total.args[2]: last}
    return {**binding, left.args[0]: term.args[0]} if left.op is Op.APPLY else binding
