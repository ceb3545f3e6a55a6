"""Inequalities between norms and square roots, by squaring them."""

from collections.abc import Iterator
from functools import partial

from flint import fmpq

from verify.kernel import Combination, Product, Proof
from verify.kernel.polynomial import ONE, ZERO, Polynomial, Quotient
from verify.prover import derive
from verify.prover.arithmetic import PRODUCTS, fact_rows, settle
from verify.prover.conditions import side
from verify.prover.context import Context, Prove
from verify.prover.linear import linear_in
from verify.prover.mentions import factors_of, order_of, sides_of
from verify.prover.ranges import outside_binders
from verify.prover.refutation import HIGHER, refute
from verify.prover.rows import atoms_of
from verify.prover.saturation import instantiate, use_tools
from verify.terms import Op, Space, Term, as_term

MAX_ROOTS = 4
PRODUCTS_SECONDS = 1.0


def by_squaring(context: Context, goal: Term, prove: Prove) -> Iterator[Proof | None]:
    """Where a side is a multiple of a root. The factors are squared as they are written, so a rate stays a rate."""
    if (sides := sides_of(goal)) is not None:
        factors = [factor for each in sides for factor, _ in factors_of(each)]
        inside = [part for factor in factors if not _is_root(factor) for part in outside_binders(factor)]
        if any(map(_is_root, factors)) and all(part.op is not Op.SUM and part.data != "sqrt" for part in inside):
            small, large = sides
            yield _from_squares(context, goal, (_square(small), _square(large)), prove, prove)


def by_isolating_roots(context: Context, goal: Term, prove: Prove) -> Iterator[Proof | None]:
    """Where there are several, one root after another is put on its own side, and squared away."""
    if (sides := sides_of(goal)) is not None:
        settle(context, [goal])
        roots = _roots_in(context, context.value(sides[1] - sides[0]))
        if 1 < len(roots) <= MAX_ROOTS and any(context.atom(atom).op is not Op.NORM for atom in roots):
            context.written.insert(0, goal)
            use_tools(context, context.written)
            instantiate(context, context.written)  # what is under a root may need a fact for its sign
            yield _without_roots(context, goal, prove, MAX_ROOTS)


def _without_roots(context: Context, goal: Term, prove: Prove, most: int) -> Proof | None:
    lower, upper = sides_of(goal) or goal.args
    settle(context, [goal])
    slack = context.value(upper - lower)
    isolated = []
    for atom in _roots_in(context, slack) if most else ():
        if (line := linear_in(slack, atom)) is not None:
            multiple, rest = context.term(line[0] * Quotient.atom(atom)), context.term(line[1])
            if side(context, multiple >= 0):
                isolated.append((side(context, rest <= 0) is None, -rest, multiple))
            elif side(context, multiple <= 0):
                isolated.append((True, -multiple, rest))
    if not isolated:
        return _from_own_facts(context, goal) or prove(context, goal)
    _, small, large = min(isolated, key=lambda each: each[0])
    squares = _reduced(context, small * small), _reduced(context, large * large)
    onward = partial(_without_roots, prove=prove, most=most - 1)
    proof = _from_squares(context, Term(order_of(goal), (small, large)), squares, onward, prove)
    return proof and context.restated(proof, goal)


def _from_own_facts(context: Context, goal: Term) -> Proof | None:
    """Squaring raises the degree, and the facts about other quantities would then make too many products."""
    inner = context.child(denied := derive.assume(derive.opposite(goal)))
    own = atoms_of(fact_rows(inner, [denied]))
    for fact in list(inner.relations):
        if any(inner.atom(atom).op is not Op.VARIABLE for atom in atoms_of(fact_rows(inner, [fact])) - own):
            inner.forget(fact)
    attempts = (partial(refute, inner, [denied], effort) for effort in (PRODUCTS, HIGHER))
    falsity = next(filter(None, (context.search.within(PRODUCTS_SECONDS, attempt) for attempt in attempts)), None)
    return falsity and derive.by_contradiction(goal, falsity)


def _from_squares(context: Context, goal: Term, squares: tuple[Term, Term], main: Prove, prove: Prove) -> Proof | None:
    """If a > b ≥ 0, then a² − b² = (a − b)² + 2·(a − b)·b is positive."""
    small, large = sides_of(goal) or goal.args
    if (sign := side(context, large >= 0) or main(context, large >= 0)) is None:
        return None
    denied, informed = derive.assume(derive.opposite(goal)), context.child(sign)
    if side(informed, small >= 0) is None and (positive := side(informed.child(denied), small >= 0)) is not None:
        informed.add(positive)
    if (squared := main(informed, Term(order_of(goal), squares))) is None:
        return None
    if (products := prove(context.child(squared), Term(order_of(goal), (small * small, large * large)))) is None:
        return None
    summands = Product(fmpq(1), (products,)), Product(fmpq(1), (denied, denied)), Product(fmpq(2), (denied, sign))
    settle(context, [goal])
    return derive.by_contradiction(goal, Combination(summands, using=context.using))


def _is_root(term: Term) -> bool:
    if term.op is Op.NORM:
        return isinstance(term.args[0].sort, Space)
    return term.op is Op.ELEMENTARY and term.data == "sqrt"


def _roots_in(context: Context, value: Quotient) -> list[int]:
    return [atom for atom in sorted(value.numerator.atoms()) if _is_root(context.atom(atom))]


def _square(term: Term) -> Term:
    product = as_term(1)
    for factor, is_divisor in factors_of(term):
        squared = factor.args[0] if factor.op is Op.ELEMENTARY and factor.data == "sqrt" else factor**2
        product = product / squared if is_divisor else product * squared
    return product


def _reduced(context: Context, term: Term) -> Term:
    """With the square of each root of the numerator replaced by what is under it."""
    value, total = context.value(term), ZERO
    squares = {atom: context.value(_square(context.atom(atom))) for atom in _roots_in(context, value)}
    for monomial, coefficient in value.numerator.terms.items():
        kept, factor = [atom for atom in monomial if atom not in squares], ONE
        for atom, square in squares.items():
            pairs, odd = divmod(monomial.count(atom), 2)
            kept, factor = kept + [atom] * odd, factor * square**pairs
        total += Quotient(Polynomial.of(tuple(sorted(kept)), coefficient)) * factor
    return context.term(total / Quotient(value.denominator))
