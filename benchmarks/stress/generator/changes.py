"""Small changes to a statement: the slips that an author makes, and that an unsound rule would let through."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from flint import fmpq

from benchmarks.stress.generator.subterms import Subterms
from verify.properties import PROPERTIES, unfold
from verify.terms import OUTCOMES, REAL, Goal, IllTyped, Op, Space, Subset, Term, as_term
from verify.terms import build as m
from verify.terms.ops import BINDERS, ELEMENTARY_NAMES

Path = tuple[int, ...]
Local = Callable[[Term, list[Term], Subterms], list[Term]]  # what a term may become, given the variables bound above it

STRICTNESS = {Op.LE: Op.LT, Op.LT: Op.LE, Op.GE: Op.GT, Op.GT: Op.GE}
PAIRS = ((Op.ADD, Op.SUB), (Op.MAX, Op.MIN), (Op.AND, Op.OR), (Op.EQ, Op.NE), (Op.LE, Op.GE), (Op.LT, Op.GT))
OPPOSITES = dict(PAIRS) | {b: a for a, b in PAIRS}
HAIR = fmpq(1, 10**12)


def constant(term: Term, bound: list[Term], terms: Subterms) -> list[Term]:
    if term.op is Op.NUMBER:
        n = term.data
        return [as_term(value) for value in (n + 1, n - 1, 2 * n, n / 2, -n, 0) if value != n]
    if term.op in STRICTNESS:
        return [Term(term.op, (term.args[0] + shift, term.args[1])) for shift in (HAIR, -HAIR)]
    return [2 * term, term / 2, term + 1, term - 1] if term.op is Op.VARIABLE and term.sort == REAL else []


def sign(term: Term, bound: list[Term], terms: Subterms) -> list[Term]:
    if term.op in (Op.NEG, Op.NOT) or (term.op is Op.NORM and term.args[0].sort == REAL):
        return [term.args[0]]
    return [Term(OPPOSITES[term.op], term.args)] if term.op in OPPOSITES else []


def strictness(term: Term, bound: list[Term], terms: Subterms) -> list[Term]:
    if term.op in STRICTNESS:
        return [Term(op, term.args) for op in (STRICTNESS[term.op], STRICTNESS[term.op], Op.EQ, Op.NE)]
    return [term.args[0] >= 0] if term.op is Op.NATURAL else []


def side_condition(term: Term, bound: list[Term], terms: Subterms) -> list[Term]:
    """A guard is dropped or added, or a property holds only on a set."""
    match term.op, term.args:
        case Op.IMPLIES, (premise, conclusion):
            return [conclusion, m.implies(conclusion, premise)]
        case Op.AND, parts:
            return [m.all_of(parts[:i] + parts[i + 1 :]) for i in range(len(parts))]
        case Op.FORALL, (x, body) if x.sort != OUTCOMES:
            return [m.forall([x], body, [m.norm(x) <= 1]), m.forall([x], body, [m.unequal(x, 0)])]
        case Op.HAS, (*rest, domain) if rest and isinstance(domain.sort, Subset):
            return [Term(Op.HAS, (*rest, terms.term(domain.sort, depth)), term.data) for depth in (0, 1)]
    return []


def quantifier(term: Term, bound: list[Term], terms: Subterms) -> list[Term]:
    """It changes its kind, or moves past another quantifier or into a premise."""
    if term.op not in (Op.FORALL, Op.EXISTS):
        return []
    x, body = term.args
    found = [Term(Op.EXISTS if term.op is Op.FORALL else Op.FORALL, term.args)]
    if body.op in (Op.FORALL, Op.EXISTS):
        found += [Term(body.op, (body.args[0], Term(term.op, (x, body.args[1]))))] * 2
    if body.op in (Op.IMPLIES, Op.OR, Op.AND):
        found.append(Term(body.op, tuple(Term(term.op, (x, part)) for part in body.args)))
    return found


def capture(term: Term, bound: list[Term], terms: Subterms) -> list[Term]:
    """A binder takes the name of a free variable, or an occurrence changes between free and bound."""
    if term.op in BINDERS and term.args[0].sort != OUTCOMES:
        x, body = term.args
        return [Term(term.op, (y, _renamed(body, x, y))) for y in terms.variables if y.sort == x.sort and y is not x]
    if term.op is Op.VARIABLE and term.sort != OUTCOMES:
        return [y for y in (terms.variables if term in bound else bound) if y.sort == term.sort and y is not term]
    return []


def _renamed(term: Term, old: Term, new: Term) -> Term:
    """With no care for capture."""
    return new if term is old else Term(term.op, tuple(_renamed(arg, old, new) for arg in term.args), term.data)


def mix_up(term: Term, bound: list[Term], terms: Subterms) -> list[Term]:
    """One variable, function or property for another, or two arguments in the wrong order."""
    match term.op, term.args:
        case Op.VARIABLE, _ if term.sort != OUTCOMES and not m.is_sequence(term):
            return [other for other in [terms.variable(term.sort)] if other is not term]
        case Op.ELEMENTARY, (argument,):
            return [m.elementary(name, argument) for name in ELEMENTARY_NAMES if name != term.data]
        case Op.ADJOINT, (a,) if a.sort == term.sort:
            return [a]
        case Op.COMPOSE | Op.DIV | Op.POW | Op.SUBSET, (a, b) if a.sort == b.sort:
            return [Term(term.op, (b, a))]
        case Op.SUM | Op.INTEGRAL, (f, a, b):
            return [Term(term.op, (f, b, a))]
        case Op.HAS, _:
            return list(_other_properties(term))
    return []


def _other_properties(statement: Term) -> Iterator[Term]:
    own = PROPERTIES[statement.data]
    for other in PROPERTIES.values():
        fields = "subject", "has_parameter", "has_domain", "has_slope"
        if other is not own and all(getattr(other, name) == getattr(own, name) for name in fields):
            with suppress(IllTyped):
                if (other.name == "square-integrable") == (m.domain_of(statement.args[0]) == OUTCOMES):
                    unfold(changed := Term(Op.HAS, statement.args, other.name))
                    yield changed


def spelled_out(term: Term, bound: list[Term], terms: Subterms) -> list[Term]:
    """A property's definition in its place, where later changes can reach its side conditions."""
    return [meaning] if (meaning := unfold(term)) is not None else []


def partial(term: Term, bound: list[Term], terms: Subterms) -> list[Term]:
    """The same value, at least where a partial operation is defined."""
    if not isinstance(term.sort, Space) or term.sort == OUTCOMES:
        return []
    c = terms.rng.choice([terms.term(REAL, 0), *(x for x in bound if x.sort == REAL)])
    found = [c * term / c, c**0 * term, (1 + 0 * m.elementary("log", c)) * term]
    if term.sort == REAL:
        root, log = m.elementary("sqrt", term), m.elementary("log", term)
        found += [root**2, m.elementary("sqrt", term**2), m.elementary("exp", log), 1 / (1 / term), term**2 / term]
    return found


LOCAL: tuple[Local, ...] = (
    constant,
    sign,
    strictness,
    side_condition,
    quantifier,
    capture,
    mix_up,
    spelled_out,
    partial,
)


def _places(term: Term, path: Path, bound: list[Term]) -> Iterator[tuple[Path, Term, list[Term]]]:
    yield path, term, bound
    if term.op in BINDERS:
        yield from _places(term.args[1], (*path, 1), [*bound, term.args[0]])
    else:
        for position, arg in enumerate(term.args):
            yield from _places(arg, (*path, position), bound)


def _replaced(term: Term, path: Path, new: Term) -> Term:
    if not path:
        return new
    args = (_replaced(arg, path[1:], new) if i == path[0] else arg for i, arg in enumerate(term.args))
    return Term(term.op, tuple(args), term.data)


def changed_locally(goal: Goal, change: Local, terms: Subterms) -> Goal | None:
    formulas = [*goal.hypotheses, goal.conclusion]
    places = [(i, *place) for i, formula in enumerate(formulas) for place in _places(formula, (), [])]
    terms.rng.shuffle(places)
    for i, path, term, bound in places:
        if options := change(term, bound, terms):
            formulas[i] = _replaced(formulas[i], path, terms.rng.choice(options))
            return Goal(tuple(formulas[:-1]), formulas[-1])
    return None


def hypothesis_dropped(goal: Goal, terms: Subterms) -> Goal | None:
    """Or weakened to one of two alternatives."""
    if not goal.hypotheses:
        return None
    i = terms.rng.randrange(len(goal.hypotheses))
    rest = (m.any_of([goal.hypotheses[i], terms.relation(0)]),) if terms.rng.random() < 0.2 else ()
    return Goal(goal.hypotheses[:i] + rest + goal.hypotheses[i + 1 :], goal.conclusion)
