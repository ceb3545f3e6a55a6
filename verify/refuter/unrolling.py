"""Sequences up to a horizon: each term is a variable, and a hypothesis for all k is one for each index."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, reduce
from itertools import chain
from operator import eq, ge, gt, le, lt, ne
from typing import NamedTuple

from verify.certifier import Recurrence
from verify.certifier.calculus import applied
from verify.certifier.indices import MAX_OFFSET, integer, is_over_naturals, offset, solutions
from verify.properties import constant_value
from verify.refuter.arithmetic import SEQUENCE_AS_FUNCTION, Untestable
from verify.refuter.parts import operands, parts_of
from verify.terms import REAL, Family, Goal, Map, Op, Term, as_term, body_at, substitute, unnamed
from verify.terms.build import (
    FALSE,
    TRUE,
    all_of,
    codomain_of,
    conjuncts,
    defined,
    equal,
    gradient,
    implies,
    indicator,
    is_sequence,
    variable,
    zero,
)
from verify.terms.ops import ORDERS

MAX_HORIZON = 200
MAX_FOLDED = 1 << 15  # terms that are remembered
SHORT_HORIZON = 8  # up to which a hypothesis at one unknown index is aimed for

_COMPARISONS = {Op.LE: le, Op.LT: lt, Op.GE: ge, Op.GT: gt, Op.EQ: eq, Op.NE: ne}
_TIMED = (Op.CONDITIONAL, Op.MEASURABLE)
_COUNTING = (Op.NATURAL, Op.SUM, *_TIMED)
_LOOKUPS = (Op.APPLY, Op.AT)
_SEQUENCE_USES = (Op.APPLY, Op.SUM, Op.LIMIT, Op.CONVERGES, Op.NAMED, Op.COMPOSE)


class _Uses(NamedTuple):
    """What one formula does with sequences and counts."""

    indices: tuple[Term, ...]
    times: tuple[Term, ...]  # at which something is known
    sequences: tuple[Term, ...]  # and other families of functions
    as_functions: frozenset[Term]  # the sequences that it uses in a way that needs a real argument
    is_indexed: bool


@lru_cache(maxsize=1 << 12)
def _uses(formula: Term) -> _Uses:
    parts = parts_of(formula)
    sequences = [t for t in parts if isinstance(t.sort, Family) or (isinstance(t.sort, Map) and is_sequence(t))]
    known = {t for t in sequences if is_sequence(t)}
    indices = [t.args[1:] for t in parts if t.op is Op.SUM or (t.op in _LOOKUPS and t.args[0] in known)]
    return _Uses(
        tuple(chain.from_iterable(indices)),
        tuple(t.args[1] for t in parts if t.op in _TIMED),
        tuple(sequences),
        frozenset(
            arg for t in (parts if known else ()) if t.op not in _SEQUENCE_USES for arg in t.args if arg in known
        ),
        bool(known) or any(t.op in _COUNTING for t in parts),
    )


def _all_uses(case: Goal) -> list[_Uses]:
    return [*map(_uses, case.hypotheses), _uses(case.conclusion)]


def _whole_parts(term: Term) -> Iterator[Term]:
    return (part for part in operands(term, (Op.ADD, Op.SUB, Op.MUL, Op.NEG, Op.NAMED)) if part.op is Op.VARIABLE)


def naturals(case: Goal) -> frozenset[Term]:
    """The variables that are said to be natural numbers, or serve as indices."""
    formulas = (*case.hypotheses, case.conclusion)
    stated = [h.args[0] for h in case.hypotheses if h.op is Op.NATURAL]
    used = [v for f in formulas for index in _uses(f).indices for v in _whole_parts(index) if v in f.free]
    return frozenset([*used, *(v for number in stated for v in _whole_parts(number))])


def is_indexed(case: Goal) -> bool:
    return any(uses.is_indexed for uses in _all_uses(case))


def times(goal: Goal) -> frozenset[Term]:
    """The variables that say when something is known."""
    return frozenset(v for uses in _all_uses(goal) for time in uses.times for v in _whole_parts(time))


def least_horizon(case: Goal) -> int:
    """Past every index that is written as a number, or that a natural number must reach."""
    counts = naturals(case)
    floors = [
        h.args[h.op in (Op.GE, Op.GT, Op.EQ)] for h in case.hypotheses if h.op in {*ORDERS, Op.EQ} and h.free <= counts
    ]
    written = [*(index for uses in _all_uses(case) for index in uses.indices), *floors]
    return min(max((n + 2 for term in written if (n := integer(term)) is not None), default=0), MAX_HORIZON)


@lru_cache(maxsize=8)
def _memos(horizon: int, sequences: frozenset[Term]) -> tuple[dict[Term, Term], dict[Term, tuple[Term, ...]]]:
    """Folding depends on nothing else, so the cases and steps of a lemma share the work."""
    return {}, {}


@dataclass
class Unrolling:
    """`entries` lists the sequences in the order in which their terms with one index get their values."""

    horizon: int
    entries: dict[Term, tuple[Term, ...]] = field(default_factory=dict)
    rules: dict[Term, tuple[int, Recurrence]] = field(default_factory=dict)  # with the first index that it gives
    tight: dict[Term, tuple[int, Recurrence]] = field(default_factory=dict)  # an inequality, read as a rule
    slopes: dict[Term, Recurrence] = field(default_factory=dict)  # how each sequence of subgradients can go on
    members: dict[Term, tuple[Term, ...]] = field(default_factory=dict)  # of each sequence of functions
    ruled: frozenset[Term] = frozenset()  # the entries that a rule gives
    _folded: dict[Term, Term] = field(default_factory=dict)
    _instances: dict[Term, tuple[Term, ...]] = field(default_factory=dict)

    @staticmethod
    def of(case: Goal, horizon: int) -> "Unrolling":
        uses = _all_uses(case)
        subterms = dict.fromkeys(term for each in uses for term in each.sequences)
        plan = Unrolling(horizon, slopes=dict(pair for h in case.hypotheses for pair in _subgradients(h)))
        for f in subterms:
            if isinstance(f.sort, Family):
                if not is_sequence(f):
                    raise Untestable("a family of functions has no numerical value unless it is random or a sequence")
                plan.members[f] = tuple(variable(f"{f.name}[{m}]", f(0).sort) for m in range(horizon + 1))
        sequences = (t for t in subterms if t.op is Op.VARIABLE and is_sequence(t) and t not in plan.members)
        waiting = sorted(sequences, key=lambda x: (x in plan.slopes, x.name))
        if not all(each.as_functions.isdisjoint(waiting) for each in uses):
            raise Untestable(SEQUENCE_AS_FUNCTION)
        for h in case.hypotheses if waiting else ():
            for found, relations in (plan.rules, (Op.EQ,)), (plan.tight, (Op.LE, Op.GE)):
                for x, rule in _recurrences(h, relations):
                    if (found is plan.rules or x in rule.value.free) and (start := plan._start(h, rule)) is not None:
                        found.setdefault(x, (start, rule))
        while waiting:
            ready = (x for x in waiting if x in plan.rules and _same_index(plan.rules[x][1]).isdisjoint(waiting))
            x = next(ready, min(waiting, key=plan.rules.__contains__))
            if x in plan.rules and not _same_index(plan.rules[x][1]).isdisjoint(waiting):
                del plan.rules[x]
            plan.entries[x] = tuple(variable(f"{x.name}[{m}]", codomain_of(x)) for m in range(horizon + 1))
            waiting.remove(x)
        plan.ruled = frozenset(entry for x, (start, _) in plan.rules.items() for entry in plan.entries[x][start:])
        plan._folded, plan._instances = _memos(horizon, plan.indexed)
        if len(plan._folded) > MAX_FOLDED:
            _memos.cache_clear()
        return plan

    @cached_property
    def indexed(self) -> frozenset[Term]:
        return frozenset([*self.entries, *self.members])

    def _start(self, hypothesis: Term, rule: Recurrence) -> int | None:
        guard = hypothesis.args[1].args[0]
        allowed = (
            m for m in range(self.horizon) if self.folded(substitute(guard, {rule.index: as_term(m)})) is not FALSE
        )
        return next((m + rule.offset for m in allowed), None)

    def in_order(self) -> list[Term]:
        return [entry for column in zip(*self.entries.values(), strict=True) for entry in column]

    def initial(self) -> list[Term]:
        """The entries that come before a rule takes over."""
        return [entry for x, (start, _) in self.rules.items() for entry in self.entries[x][:start]]

    def ends_defined(self) -> list[Term]:
        return [defined(self.entries[x][-1]) for x in self.rules]

    def is_unrolled(self, hypothesis: Term) -> bool:
        return is_over_naturals(hypothesis) and not hypothesis.free.isdisjoint(self.indexed)

    def instances(self, hypothesis: Term) -> tuple[Term, ...]:
        if hypothesis not in self._instances:
            bodies = (self.folded(body_at(hypothesis, as_term(m))) for m in range(self.horizon + 1))
            self._instances[hypothesis] = tuple(p for body in bodies for p in _parts(body) if self._is_within(p))
        return self._instances[hypothesis]

    def by_index(self, hypothesis: Term, counts: frozenset[Term]) -> Iterator[Term]:
        """What a hypothesis at an unknown index k asks of a free sequence or of what is known, for each k."""
        timed = hypothesis.op is Op.EQ and any(term.op is Op.INDICATOR for term in parts_of(hypothesis))
        if self.horizon <= SHORT_HORIZON and (timed or hypothesis.free & (self.indexed - self.rules.keys())):
            for k in sorted(hypothesis.free & counts, key=lambda k: k.name):
                for m in map(as_term, range(self.horizon)):
                    if (known := self.folded(substitute(hypothesis, {k: m}))).free.isdisjoint(self.indexed):
                        yield implies(equal(k, m), known)

    def _is_within(self, formula: Term) -> bool:
        return formula.free.isdisjoint(self.indexed) or all(
            (integer(index) or 0) <= self.horizon for index in _uses(formula).indices
        )

    def folded(self, term: Term) -> Term:
        """With entries for terms at known indices, and without what those indices settle."""
        if term not in self._folded:
            args = tuple(map(self.folded, term.args))
            self._folded[term] = self._simplified(term if args == term.args else Term(term.op, args, term.data))
        return self._folded[term]

    def _simplified(self, term: Term) -> Term:
        match term.op, term.args:
            case Op.APPLY, (f, index) if isinstance(f.sort, Map) and (m := integer(index)) is not None:
                if unnamed(f) in self.entries:
                    return self.entries[unnamed(f)][m] if 0 <= m <= self.horizon else term
                if unnamed(f).op is Op.LAMBDA and not f.free.isdisjoint(self.entries):
                    return self.folded(applied(f, index))
            case Op.AT, (f, index) if (m := integer(index)) is not None and 0 <= m <= self.horizon:
                return self.members[f][m]
            case Op.SUM, (f, first, last) if not f.free.isdisjoint(self.indexed):
                a, b = integer(first), integer(last)
                if a is not None and b is not None and 0 <= a <= b + 1 <= SHORT_HORIZON + 1:
                    parts = (self.folded(applied(f, as_term(m))) for m in range(a, b + 1))
                    return reduce(Term.__add__, parts, zero(term.sort))
            case Op.NATURAL, (number,) if (m := integer(number)) is not None:
                return TRUE if m >= 0 else FALSE
            case op, (left, right) if op in _COMPARISONS and left.sort == REAL:
                if (x := constant_value(left)) is not None and (y := constant_value(right)) is not None:
                    return TRUE if _COMPARISONS[op](x, y) else FALSE
            case Op.AND, parts:
                return FALSE if FALSE in parts else all_of(part for part in parts if part is not TRUE)
            case Op.IMPLIES, (premise, conclusion) if premise in (TRUE, FALSE):
                return conclusion if premise is TRUE else TRUE
            case Op.MUL, (factor, _) if factor is as_term(0) or factor is indicator(FALSE):
                return zero(term.sort)
        return term


def _parts(formula: Term) -> Iterator[Term]:
    for part in conjuncts(formula):
        if part.op is Op.IMPLIES:
            yield from (implies(part.args[0], inner) for inner in _parts(part.args[1]))
        else:
            yield part


@lru_cache(maxsize=1 << 10)
def _recurrences(hypothesis: Term, relations: tuple[Op, ...]) -> list[tuple[Term, Recurrence]]:
    return list(_solved_for_entries(hypothesis, relations))


def _solved_for_entries(hypothesis: Term, relations: tuple[Op, ...]) -> Iterator[tuple[Term, Recurrence]]:
    if not is_over_naturals(hypothesis) or hypothesis.args[1].op is not Op.IMPLIES:
        return
    k, body = hypothesis.args
    for equation in (part for part in conjuncts(body.args[1]) if part.op in relations):
        for entry, value in solutions(equation):
            if entry.op is Op.APPLY and is_sequence(x := unnamed(entry.args[0])) and x.op is Op.VARIABLE:
                c, others = offset(entry.args[1], k), [_lag(index, k) for index in _uses(value).indices]
                if (
                    c is not None
                    and c >= 0
                    and all(d <= c for d in others)
                    and x not in _same_index(Recurrence(k, c, value))
                ):
                    yield x, Recurrence(k, c, value)


def _subgradients(hypothesis: Term) -> Iterator[tuple[Term, Recurrence]]:
    if is_over_naturals(hypothesis) and hypothesis.args[1].op is Op.IMPLIES:
        k, body = hypothesis.args
        for f, point, slope, _ in (part.args for part in conjuncts(body.args[1]) if part.data == "subgradient"):
            if slope.op is Op.APPLY and is_sequence(g := slope.args[0]) and g not in point.free:
                if (c := offset(slope.args[1], k)) is not None and c >= 0:
                    yield g, Recurrence(k, c, gradient(f, point), allows_kinks=True)


def _lag(index: Term, k: Term) -> int:
    """How far an index is ahead of k. A fixed one counts as behind, and an unknown one as ahead."""
    if (c := offset(index, k)) is not None:
        return c
    return -1 if integer(index) is not None else MAX_OFFSET + 1


def _same_index(rule: Recurrence) -> set[Term]:
    """The sequences whose term with the same index the rule needs."""
    entries = (term for term in rule.value.subterms() if term.op is Op.APPLY and is_sequence(term.args[0]))
    return {unnamed(term.args[0]) for term in entries if offset(term.args[1], rule.index) == rule.offset}
