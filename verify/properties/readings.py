"""A formula together with its conditions, as a hypothesis and as a conclusion.

Where a condition ranges over a bound variable, authors differ: "|f(u) − f(w)|/‖u − w‖ ≤ c for all u, w"
does not assert u ≠ w. So each verdict takes the reading that is harder for it. A counterexample must meet
`asserted` and break `claimed`. A proof may use only `granted`, and must show `demanded`.

Stored certificates state `meaning` term for term, so any change to it makes them fail.
"""

from functools import lru_cache

from verify.properties.definedness import conditions, is_below_zero
from verify.properties.definitions import has_prox
from verify.properties.events import with_defined_events
from verify.properties.null_sets import with_countably_many
from verify.terms import Goal, Op, Term, unnamed
from verify.terms.build import TRUE, all_of, forall, implies, is_sequence, negation

_COMPOUND = frozenset({Op.AND, Op.OR, Op.NOT, Op.IMPLIES, Op.FORALL, Op.EXISTS})


def _in_proofs(relation: Term) -> tuple[Term, ...]:
    """Without those at a sum's negative indices. Not for a guard, a premise, an alternative or a witness."""
    return tuple(condition for condition in conditions(relation) if not is_below_zero(condition))


def asserted(formula: Term) -> Term:
    """The formula as a hypothesis: it is defined, and it holds."""
    return _guarded(formula, assert_conditions=True)


def claimed(formula: Term) -> Term:
    """The formula as a conclusion: it holds wherever it is defined."""
    return _guarded(formula, assert_conditions=False)


def _guarded(
    formula: Term, *, assert_conditions: bool, is_given: bool | None = None, chosen: frozenset[Term] = frozenset()
) -> Term:
    """For a proof, `is_given` says whether it uses the formula or shows it, and `chosen` holds the variables to which
    it gives values. It gains nothing by a value that leaves a relation undefined.
    """

    def inside(part: Term, *, asserts: bool = assert_conditions, flips: bool = False) -> Term:
        role = None if is_given is None else is_given != flips
        return _guarded(part, assert_conditions=asserts, is_given=role, chosen=chosen)

    match formula.op, formula.args:
        case Op.AND, parts:
            return Term(Op.AND, tuple(map(inside, parts)))
        case Op.OR, parts:
            # An undefined alternative is not a true one.
            return Term(Op.OR, tuple(inside(part, asserts=True) for part in parts))
        case Op.NOT, (part,):
            return negation(inside(part, asserts=not assert_conditions, flips=True))
        case Op.IMPLIES, (premise, conclusion):
            return implies(inside(premise, asserts=True, flips=True), inside(conclusion))
        case Op.FORALL | Op.EXISTS, (bound, body):
            chosen = chosen | {bound} if is_given == (formula.op is Op.FORALL) else chosen - {bound}
            # A witness must make the body defined.
            return Term(formula.op, (bound, inside(body, asserts=assert_conditions or formula.op is Op.EXISTS)))
    needed = conditions(formula)
    core = TRUE if formula.op is Op.DEFINED else formula
    if is_given == assert_conditions and formula.op is not Op.DEFINED:
        local = tuple(condition for condition in needed if not chosen.isdisjoint(condition.free))
        needed = tuple(condition for condition in needed if condition not in local)
        core = _with_conditions(core, local, assert_conditions=not assert_conditions)
    return _with_conditions(core, needed, assert_conditions=assert_conditions)


def _with_conditions(core: Term, needed: tuple[Term, ...], *, assert_conditions: bool) -> Term:
    if not needed:
        return core
    return all_of([*needed, core]) if assert_conditions else implies(all_of(needed), core)


@lru_cache(maxsize=1 << 12)
def granted(formula: Term) -> Term:
    """As `asserted`, but a universal statement holds only for the values that make it defined."""
    return with_countably_many(with_defined_events(_granted(formula, frozenset()), is_given=True), is_given=True)


def _granted(formula: Term, bound: frozenset[Term]) -> Term:
    match formula.op, formula.args:
        case Op.AND | Op.OR, parts:
            return Term(formula.op, tuple(_granted(part, bound) for part in parts))
        case Op.IMPLIES, (premise, conclusion):
            shown = _guarded(premise, assert_conditions=True, is_given=False, chosen=bound)
            return implies(shown, _granted(conclusion, bound))
        case Op.FORALL, (variable, body):
            return forall([variable], _granted(body, bound | {variable}))
        case Op.EXISTS, (variable, body):
            return Term(Op.EXISTS, (variable, _granted(body, bound - {variable})))
        case Op.NOT, (part,) if part.op in (Op.OR, Op.EXISTS):
            # It denies only the alternatives that are defined.
            return _guarded(formula, assert_conditions=True, is_given=True, chosen=bound)
        case Op.NOT, (part,) if part.op in _COMPOUND:
            return formula if asserted(formula) is formula else _granted(_opposite(part), bound)
        case Op.DEFINED, _:
            return asserted(formula)
    local = [condition for condition in conditions(formula) if not bound.isdisjoint(condition.free)]
    others = [condition for condition in _in_proofs(formula) if condition not in local]
    # Whoever runs a proximal method says that each of its steps exists, where the rest of the step is defined.
    steps = [condition for condition in local if _is_step_of(condition, formula, bound)]
    guards = [condition for condition in local if condition not in steps]
    stated = all_of([*steps, formula])
    return all_of([*others, implies(all_of(guards), stated) if guards else stated])


def _is_step_of(condition: Term, formula: Term, bound: frozenset[Term]) -> bool:
    """Whether the formula is x_{k+1} = prox(…), and the condition is that this prox exists and varies only with k."""
    if formula.op is not Op.EQ:
        return False
    left, right = formula.args[0], unnamed(formula.args[1])
    if left.op is not Op.APPLY or not is_sequence(left.args[0]) or right.op is not Op.PROX:
        return False
    return condition is has_prox(*right.args[:2]) and condition.free & bound <= left.free


def _opposite(compound: Term) -> Term:
    """The negation of an ∧, ⇒, ∀ or ¬, moved inward by one level."""
    match compound.op, compound.args:
        case Op.AND, parts:
            return Term(Op.OR, tuple(map(negation, parts)))
        case Op.IMPLIES, (premise, conclusion):
            return all_of([premise, negation(conclusion)])
        case Op.FORALL, (variable, body):
            return Term(Op.EXISTS, (variable, negation(body)))
    return compound.args[0]


@lru_cache(maxsize=1 << 12)
def demanded(formula: Term) -> Term:
    """As `claimed`, but that a function's formula is defined throughout its range has to be shown."""
    return with_countably_many(with_defined_events(_demanded(formula), is_given=False), is_given=False)


def _demanded(formula: Term) -> Term:
    match formula.op, formula.args:
        case Op.AND, parts:
            return Term(Op.AND, tuple(map(_demanded, parts)))
        case Op.IMPLIES, (premise, conclusion):
            return implies(granted(premise), _demanded(conclusion))
        case Op.FORALL, (variable, body):
            return forall([variable], _demanded(body))
        case Op.NOT, (part,) if part.op in _COMPOUND:
            return negation(granted(part))
        case Op.OR | Op.EXISTS | Op.DEFINED, _:
            return _guarded(formula, assert_conditions=False, is_given=False)
    ranging = [condition for condition in _in_proofs(formula) if _is_demanded(condition)]
    assumed = [condition for condition in _in_proofs(formula) if condition not in ranging]
    shown = all_of([*ranging, formula])
    return implies(all_of(assumed), shown) if assumed else shown


def _is_demanded(condition: Term) -> bool:
    """A condition over a range, unless it asks only that a derivative or an expectation exists."""
    core = condition
    while core.op in (Op.FORALL, Op.IMPLIES):
        core = core.args[1]
    return core is not condition and core.op not in (Op.HAS, Op.HAS_MEAN, Op.DIFFERENTIABLE_AT)


def meaning(goal: Goal) -> Term:
    """The one formula that a proof of the goal must show."""
    return implies(Term(Op.AND, tuple(map(granted, goal.hypotheses))), demanded(goal.conclusion))
