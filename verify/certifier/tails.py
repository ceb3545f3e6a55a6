"""Statements about all natural numbers, and limits.

The first indices are checked one by one. Beyond them the index is any large real number, a sequence without a
recurrence is constant, and a term of one with a recurrence is any point of a ball that the recurrence never leaves.
The equation that defines a sequence holds by construction.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from flint import fmpq

from verify.certifier import bounds
from verify.certifier.calculus import applied
from verify.certifier.evaluation import MAX_INDEX, Scope
from verify.certifier.indices import MAX_OFFSET, offset, solutions
from verify.certifier.instance import Functions, Recurrence, Sequence
from verify.certifier.intervals import LINE, ONE, ZERO, Box, Interval, hull, largest_size
from verify.certifier.matrices import Vector, total
from verify.certifier.numbers import NotCertified, ends, sign
from verify.certifier.polynomials import Split, monomials, unknowns
from verify.certifier.sets import enclosure
from verify.certifier.universal import Ranges, Truth, holds_throughout
from verify.properties import asserted, conditions, convex
from verify.terms import REAL, Op, Term, as_term, substitute, unnamed
from verify.terms.build import FALSE, TRUE, all_of, ball, conjuncts, domain_of, equal, fresh, member, norm
from verify.terms.ops import BINDERS, OPPOSITE, ORDERS

WINDOW = 2 * MAX_OFFSET  # a recurrence looks back no further
WIDENINGS = (1, 2, 4, 32, 1024)  # radii to try, as multiples of how far a sequence moves within the window
FAR_INDEX = fmpq(10**18)  # for limits; a spline that bends beyond it is declined


Radii = Mapping[Term, fmpq]  # how far a sequence with a recurrence can still move


def holds_for_naturals(scope: Scope, formula: Term, truth: Truth) -> bool:
    """Certain either way."""
    k, body = formula.args
    tail = _Tail(scope, k, _settling_index(scope, k, body), truth)
    for m in range(tail.first):
        if not truth(scope.binding({k: (fmpq(m),)}), _without_recurrences(scope, body, k, m)):
            return False
    rest = _without_recurrences(scope, body, k, tail.first)
    if any(tail.holds(rest, radii) for radii in tail.invariants()):
        return True
    raise NotCertified(f"it holds below index {tail.first}, but could not be shown for every index")


def limit_of(scope: Scope, f: Term, truth: Truth) -> Vector | None:
    """None if there surely is none. The far terms must be polynomials in the index and in powers qᵏ."""
    k = fresh("k", REAL, f)
    body = applied(f, k)
    tail = _Tail(scope, k, _settling_index(scope, k, body), truth)
    resting = next((radii for radii in tail.invariants() if radii and not any(radii.values())), {})
    far = tail.abstracted(body, resting)
    if tail.ranges.keys() != {k, *tail.bases}:
        raise NotCertified("the limit of a recurrence that does not come to rest is not known")
    values = {variable: (x,) for variable, x in zip([k, *tail.bases], unknowns(len(tail.ranges)), strict=True)}
    cell = ((FAR_INDEX, None), *(tail.ranges[power][0][0] for power in tail.bases))
    try:
        coordinates = (
            [monomials(x) for x in scope.binding(values, cell).vector(far)] if values.keys() & far.free else []
        )
    except Split:
        raise NotCertified("a sequence keeps changing its formula") from None
    if not coordinates:
        return scope.vector(far)
    vanishing = {1 + i for i, size in enumerate(tail.bases.values()) if size < 1}
    for terms in coordinates:
        factors = [factors for factors, _ in terms if factors]
        if factors and ({i for each in factors for i in each} == {0} or [len(f) for f in factors] == [1]):
            if vanishing.isdisjoint(factors[0]):
                return None  # a polynomial in k, or a + b·qᵏ with q ≤ −1 or q > 1
    if not all(vanishing.issuperset(factors) for terms in coordinates for factors, _ in terms):
        raise NotCertified("a limit is not known")
    return tuple(total(c for factors, c in terms if not factors) for terms in coordinates)


def _sequences(scope: Scope) -> dict[Term, Sequence]:
    return {x: value for x, value in scope.instance.values.items() if isinstance(value, Sequence)}


def _settling_index(scope: Scope, k: Term, body: Term) -> int:
    """Past the listed terms of every sequence, and past whatever the index is compared with."""
    found = [len(value.start) for value in scope.instance.values.values() if isinstance(value, Sequence | Functions)]
    for term in body.subterms():
        if term.op in ORDERS and any(offset(side, k) is not None for side in term.args):
            for side in term.args:
                if side.free <= body.free - {k}:
                    with suppress(NotCertified):
                        past = int(ends(scope.scalar(side))[1].ceil()) + 1
                        found += [past] * (past < MAX_INDEX)
    return max([0, *found])


def _without_recurrences(scope: Scope, formula: Term, k: Term, least: int) -> Term:
    """For k ≥ least, with true in place of the relations whose sides a recurrence makes equal."""
    if formula.op in (Op.AND, Op.IMPLIES):
        return Term(formula.op, tuple(_without_recurrences(scope, part, k, least) for part in formula.args))

    def is_rule(entry: Term, value: Term) -> bool:
        sequence = _sequences(scope).get(unnamed(entry.args[0])) if entry.op is Op.APPLY else None
        if not sequence or not (rule := sequence.rule) or rule.index is not k or rule.value is not value:
            return False
        return offset(entry.args[1], k) == rule.offset and least + rule.offset >= len(sequence.start)

    if scope.around(Term(Op.FORALL, (k, formula))).outer:
        return formula
    if formula.op in (Op.EQ, Op.LE, Op.GE) and any(is_rule(*solution) for solution in solutions(formula)):
        return TRUE
    if formula.op is Op.HAS and formula.data == "subgradient":
        f, point, slope, domain = formula.args
        if is_rule(slope, Term(Op.GRADIENT, (f, point))):  # any slope of a convex function is a subgradient
            return all_of([convex(f), member(point, domain)])
    return formula


class _Tail:
    """The indices k ≥ first, for which k + c is at least `settled`."""

    def __init__(self, scope: Scope, k: Term, settled: int, truth: Truth) -> None:
        self.scope, self.k, self.settled, self.truth = scope, k, settled, truth
        self.first = settled + MAX_OFFSET
        self.ranges: Ranges = {}
        self.bases: dict[Term, fmpq] = {}  # the size of q, for each variable that stands for a power qᵏ
        self._variables: dict[Term, Term] = {}

    def invariants(self) -> Iterator[Radii]:
        """None at first. Then, by strong induction, balls round the terms at `settled` that hold all later terms."""
        yield {}
        root, settled = self.scope.root, self.settled
        rules = {x: sequence.rule for x, sequence in _sequences(root).items() if sequence.rule}
        spreads = {
            x: max(largest_size(ends(root.scalar(norm(x(settled + j) - x(settled))))) for j in range(WINDOW + 1))
            for x in rules
        }
        widenings = WIDENINGS if any(spreads.values()) else [1] * bool(rules)
        trials = [{x: widening * spread for x, spread in spreads.items()} for widening in widenings]
        # A ball that just reaches the origin shows that the terms keep their sign.
        reaching = {x: max(spreads[x], ends(root.scalar(norm(x(settled))))[1]) for x in rules if x(0).sort == REAL}
        for radii in [*trials, *[spreads | reaching] * (bool(reaching) and any(spreads.values()))]:
            k = fresh("k", REAL, *(rule.value for rule in rules.values()))
            steps = {x: substitute(rule.value, {rule.index: k}) for x, rule in rules.items()}
            stays = [norm(v - x(settled)) <= radii[x] if radii[x] else equal(v, x(settled)) for x, v in steps.items()]
            # Within the window the terms are in their balls. A later one has k > settled + MAX_OFFSET.
            if _Tail(root, k, settled, self.truth).holds(asserted(all_of(stays)), radii):
                yield radii

    def holds(self, formula: Term, radii: Radii) -> bool:
        """False is not certain."""
        try:
            far = self.abstracted(formula, radii)
            return holds_throughout(self.scope, far, self.ranges, self.truth)
        except NotCertified:
            return False

    def abstracted(self, term: Term, radii: Radii) -> Term:
        """With new variables, whose ranges are recorded, for what is no polynomial in k."""
        self.ranges, self.bases, self._variables = {self.k: (((fmpq(self.first), None),),)}, {}, {}
        return self._far(term, radii, term)

    def _unknown(self, term: Term, box: Box, whole: Term) -> Term:
        if term not in self._variables:
            instance = self.scope.instance  # a closed form brings in variables that the formula does not name
            taken = (whole, *self.ranges, *instance.values, *instance.definitions)
            self._variables[term] = fresh("far", term.sort, *taken)
            self.ranges[self._variables[term]] = (box,)
        return self._variables[term]

    def _unbounded(self, term: Term, rule: Recurrence, whole: Term) -> Term:
        """A term that lies in no known ball: a slope, a formula in its index, or anything at all."""
        root, box = self.scope.root, (LINE,) * self.scope.instance.dimension(domain_of(term))
        if rule.allows_kinks:
            f = unnamed(rule.value.args[0])
            given = root.instance.values.get(f.args[0]) if f.op is Op.AT else None
            if isinstance(given, Functions) or rule.index not in f.free:
                members = given.start if isinstance(given, Functions) else [root.function(f)]
                box = tuple(map(hull, zip(*map(bounds.slope_box, members), strict=True)))
        elif self.scope is root and rule.index is self.k and rule.value.free.isdisjoint(_sequences(root)):
            value = substitute(rule.value, {self.k: term.args[1] - rule.offset})
            if holds_throughout(root, self._far(all_of(conditions(value)), {}, whole), self.ranges, self.truth):
                return self._far(value, {}, whole)
        return self._unknown(term, box, whole)

    def _far(self, term: Term, radii: Radii, whole: Term) -> Term:
        k, scope = self.k, self.scope
        if k not in term.free or term is k or term.op in BINDERS:
            return term
        match term.op, term.args:
            case Op.NATURAL, (index,) if offset(index, k) is not None:
                return TRUE
            case Op.APPLY, (f, index) if (x := unnamed(f)) in _sequences(scope) and offset(index, k) is not None:
                if (rule := _sequences(scope)[x].rule) is None or radii.get(x) == 0:
                    return x(self.settled)
                if x not in radii:
                    return self._unbounded(term, rule, whole)
                return self._unknown(term, enclosure(scope, ball(x(self.settled), radii[x]))[0], whole)
            case Op.AT, (f, index) if offset(index, k) is not None:
                return f(self.settled)
            case Op.APPLY, (f, index) if unnamed(f).op is Op.LAMBDA:
                return self._far(applied(f, index), radii, whole)
            case Op.POW, (base, index) if k not in base.free and (c := offset(index, k)) is not None:
                q = scope.scalar(base)
                if sign(q - 1) == 0:
                    return as_term(1)
                power = self._unknown(unnamed(base) ** k, (_powers(sign(q), sign(q * q - 1)),), whole)
                self.bases[power] = ONE if sign(q * q - 1) >= 0 else ZERO
                return base**c * power
        term = Term(term.op, tuple(self._far(arg, radii, whole) for arg in term.args), term.data)
        if term.op is Op.IMPLIES and FALSE in conjuncts(term.args[0]):
            return TRUE
        if term.op in OPPOSITE and term.free & self.ranges.keys() == {k}:
            for verdict, relation in (TRUE, term), (FALSE, Term(OPPOSITE[term.op], term.args)):
                if holds_throughout(scope, relation, self.ranges, self.truth):
                    return verdict
        return term


def _powers(direction: int, growth: int) -> Interval:
    """Where qᵏ lies, from the signs of q and of q² − 1."""
    if growth <= 0:
        return ZERO if direction >= 0 else -ONE, ONE
    return (ONE, None) if direction > 0 else LINE
