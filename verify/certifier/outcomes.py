"""A goal about any probability space, restated for one with a few outcomes that all have positive probability.

A random variable becomes one variable for each outcome, an expectation a weighted sum, and "almost surely" a
conjunction. The probabilities are new variables. L² is an orthogonal sum of copies of its space of values, one for
each outcome. So a counterexample to the restated goal is one to the goal.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, reduce
from itertools import groupby, product

from verify.certifier.numbers import NotCertified
from verify.printing import text
from verify.terms import OUTCOMES, Family, Goal, Map, Op, Operator, Space, Term, as_term, unnamed, value_at
from verify.terms.build import (
    TRUE,
    adjoint,
    all_of,
    compose,
    defined,
    domain_of,
    elementary,
    equal,
    fresh,
    identity,
    indicator,
    is_sequence,
    named,
    variable,
)
from verify.terms.sorts import spaces_of

# The filtration, by the number of outcomes: the time from which each outcome can be told from the next.
PARTING_TIMES = {2: (1,), 3: (2, 1), 4: (2, 1, 2)}

_MARK = "(ω"  # in the name of every new variable
_LABELS = ("ω₁", "ω₂", "ω₃", "ω₄")

WEIGHTS = tuple(variable(f"P({label})") for label in _LABELS)

Chosen = Mapping[Term, int]  # the outcome that each variable of that sort stands for


def _subterms(goal: Goal) -> list[Term]:
    return [term for formula in (*goal.hypotheses, goal.conclusion) for term in formula.subterms()]


@lru_cache(maxsize=1 << 8)
def is_random(goal: Goal) -> bool:
    return any(space == OUTCOMES or space.values for term in _subterms(goal) for space in spaces_of(term.sort))


def embeddings(space: Space, count: int) -> list[Term]:
    """For each outcome, the isometry onto the functions in L² that vanish elsewhere."""
    values = space.values
    return [variable(f"J({label})", Operator(values, space)) for label in _LABELS[:count]] if values else []


@lru_cache(maxsize=1 << 8)
def on_outcomes(goal: Goal, count: int) -> Goal:
    if not is_random(goal):
        return goal
    subterms = _subterms(goal)
    if count not in PARTING_TIMES or any(t.op is Op.VARIABLE and _MARK in t.name for t in subterms):
        raise NotCertified("the outcomes cannot be listed")
    formulas = (*goal.hypotheses, goal.conclusion)
    loose = [t for t in dict.fromkeys(subterms) if t.sort == OUTCOMES and any(t in f.free for f in formulas)]
    chosen, listing = {omega: position % count for position, omega in enumerate(loose)}, _Listing(count)
    *hypotheses, conclusion = (listing.term(formula, chosen) for formula in formulas)
    for position, weight in enumerate(WEIGHTS[: count - 1]):
        hypotheses += [weight > 0, weight < reduce(Term.__sub__, WEIGHTS[:position], as_term(1))]
    for space in dict.fromkeys(space for term in subterms for space in spaces_of(term.sort) if space.values):
        hypotheses += _orthogonal_sum(space, embeddings(space, count))
    return Goal(tuple(hypotheses), conclusion)


def filtration_text(goal: Goal, count: int) -> tuple[tuple[str, str], ...]:
    """The outcomes that cannot be told apart at each time, if the goal asks."""
    if not any(term.op in (Op.CONDITIONAL, Op.MEASURABLE) for term in _subterms(goal)):
        return ()
    return tuple(
        (f"known from time {time}", " | ".join(" ".join(_LABELS[j] for j in cell) for cell in _cells(count, time)))
        for time in range(max(PARTING_TIMES[count]) + 1)
    )


def _cells(count: int, time: int) -> list[list[int]]:
    def partings_before(outcome: int) -> int:
        return sum(parting <= time for parting in PARTING_TIMES[count][:outcome])

    return [list(cell) for _, cell in groupby(range(count), partings_before)]


def _total(terms: Iterable[Term]) -> Term:
    return reduce(Term.__add__, terms)


def _orthogonal_sum(space: Space, parts: Sequence[Term]) -> list[Term]:
    apart = [equal(compose(adjoint(a), b), identity(domain_of(a)) if a is b else 0) for a, b in product(parts, parts)]
    return [*apart, equal(_total(compose(part, adjoint(part)) for part in parts), identity(space))]


class _Listing:
    def __init__(self, count: int) -> None:
        self.count, self.outcomes = count, range(count)
        rest = named(WEIGHTS[count - 1].name, reduce(Term.__sub__, WEIGHTS[: count - 1], as_term(1)))
        self.weights = (*WEIGHTS[: count - 1], rest)
        self._done: dict[tuple[Term, tuple[tuple[Term, int], ...]], Term] = {}

    def term(self, term: Term, chosen: Chosen) -> Term:
        key = term, tuple(pair for pair in chosen.items() if pair[0] in term.free)
        if key not in self._done:
            self._done[key] = self._restated(term, chosen)
        return self._done[key]

    def _restated(self, term: Term, chosen: Chosen) -> Term:
        match term.op, term.args:
            case Op.APPLY, (random, omega) if omega in chosen:
                return self._at(random, chosen[omega], chosen)
            case Op.AT, (family, omega) if omega in chosen and isinstance(family.sort, Family):
                return self._copy(family, Map(family.sort.domain, family.sort.codomain), chosen[omega])
            case Op.FORALL | Op.EXISTS, (omega, body) if omega.sort == OUTCOMES:
                parts = tuple(self.term(body, {**chosen, omega: j}) for j in self.outcomes)
                return Term(Op.AND if term.op is Op.FORALL else Op.OR, parts)
            case Op.MEMBER, (omega, region) if omega in chosen and unnamed(region).op is Op.WHOLE:
                return TRUE
            case Op.EXPECTATION, (random,):
                mean = self._weighted(self._values(random, chosen), self.outcomes)
                return named(text(term), mean) if term.free.isdisjoint(chosen) else mean
            case (Op.HAS_MEAN | Op.HAS, (random,)) if term.data in (None, "square-integrable"):
                return defined(_total(self._values(random, chosen)))
            case Op.DEFINED, (random,) if isinstance(random.sort, Map) and random.sort.domain == OUTCOMES:
                return defined(_total(self._values(random, chosen)))
            case Op.MEASURABLE, (random, time):
                values, now = self._values(random, chosen), self.term(time, chosen)
                # The last summand keeps each part undefined unless every value is defined.
                pairs = zip(values, values[1:], PARTING_TIMES[self.count], strict=False)
                return all_of(equal(indicator(now < t) * (a - b) + 0 * _total(values), 0) for a, b, t in pairs)
            case Op.CLASS, (random,):
                copies = embeddings(domain_of(term), self.count)
                triples = zip(self.weights, copies, self._values(random, chosen), strict=True)
                return _total(elementary("sqrt", weight) * part(value) for weight, part, value in triples)
        if OUTCOMES in spaces_of(term.sort):
            raise NotCertified(f"{term.sort} cannot be used in this way")
        return Term(term.op, tuple(self.term(arg, chosen) for arg in term.args), term.data)

    def _values(self, random: Term, chosen: Chosen) -> list[Term]:
        return [self._at(random, j, chosen) for j in self.outcomes]

    def _weighted(self, values: Sequence[Term], cell: Iterable[int]) -> Term:
        return _total(self.weights[j] * values[j] for j in cell)

    def _copy(self, original: Term, sort: Space | Map, outcome: int) -> Term:
        if original.op is not Op.VARIABLE or OUTCOMES in spaces_of(sort):
            raise NotCertified(f"{original.sort} cannot be used in this way")
        stem, ending = (original.name[:-1], "_") if is_sequence(original) else (original.name, "")
        return variable(f"{stem}({_LABELS[outcome]}){ending}", sort)

    def _at(self, random: Term, outcome: int, chosen: Chosen) -> Term:
        """The value of a function on the outcomes."""
        random = unnamed(random)
        match random.op, random.args, random.sort:
            case Op.VARIABLE, _, Map(_, codomain):
                return self._copy(random, codomain, outcome)
            case Op.AT, (family, index), Map(_, codomain):
                return self._copy(family, Map(domain_of(index), codomain), outcome)(self.term(index, chosen))
            case Op.LAMBDA | Op.COMPOSE, _, Map():
                omega = fresh("omega", OUTCOMES, random)
                return self.term(value_at(random, omega), {**chosen, omega: outcome})
            case Op.VERSION, (element,), _:
                part = embeddings(domain_of(element), self.count)[outcome]
                return adjoint(part)(self.term(element, chosen)) / elementary("sqrt", self.weights[outcome])
            case Op.CONDITIONAL, (inside, time), _:
                return self._conditional(self._values(inside, chosen), self.term(time, chosen), outcome)
        raise NotCertified(f"{random.op.value} cannot be applied to an outcome")

    def _conditional(self, values: Sequence[Term], now: Term, outcome: int) -> Term:
        last, parts = max(PARTING_TIMES[self.count]), []
        for time in range(last + 1):
            (cell,) = (cell for cell in _cells(self.count, time) if outcome in cell)
            mean = self._weighted(values, cell) / _total(self.weights[j] for j in cell)
            during = all_of([now >= time] * (time > 0) + [now < time + 1] * (time < last))
            parts.append(indicator(during) * (mean if len(cell) > 1 else values[outcome]))
        return _total(parts)
