"""Natural numbers: showing that a value is one, and using that they are discrete."""

from functools import reduce

from verify.kernel import Inference, Proof
from verify.kernel.polynomial import Polynomial
from verify.prover import derive, rows
from verify.prover.arithmetic import fact_rows, sign
from verify.prover.context import Context, Prove
from verify.terms import Op, Term
from verify.terms.build import natural


def natural_atoms(context: Context) -> dict[int, Proof]:
    facts = [fact for fact in context.others if fact.conclusion.op is Op.NATURAL]
    atoms = [context.value(fact.conclusion.args[0]).as_atom() for fact in facts]
    return {atom: fact for atom, fact in zip(atoms, facts, strict=True) if atom is not None}


def _together(left: Proof, right: Proof) -> list[Proof]:
    """What the rule says of two natural numbers."""
    rule = derive.rule("natural", a=left.conclusion.args[0], b=right.conclusion.args[0])
    return derive.parts(derive.detach(rule, derive.join([left, right])))


def _as_difference(context: Context, p: Polynomial) -> tuple[Proof, Proof] | None:
    """Natural numbers a and b with p = b − a, if p has integer coefficients and natural atoms."""
    known = natural_atoms(context)
    if not p.atoms() <= known.keys() or any(c.q != 1 for c in p.terms.values()):
        return None

    def numeral(value: Polynomial) -> Proof:
        return Inference("numeral", natural(context.term(value)))

    sides = [numeral(Polynomial()), numeral(Polynomial())]
    for monomial, c in p.terms.items():
        factors = [numeral(Polynomial.of((), abs(c))), *(known[atom] for atom in monomial)]
        sides[c > 0] = _together(sides[c > 0], reduce(lambda a, b: _together(a, b)[2], factors))[1]
    return sides[0], sides[1]


def prove_natural(context: Context, goal: Term, side: Prove) -> Proof | None:
    value = context.value(goal.args[0])
    if (number := value.constant()) is not None:
        return Inference("numeral", goal, using=context.using) if number >= 0 and number.q == 1 else None
    if value.denominator.degree() or (sides := _as_difference(context, value.numerator)) is None:
        return None
    difference = _together(*sides)[3]
    ordered = side(context, difference.conclusion.args[0])
    return ordered and context.restated(derive.detach(difference, ordered), goal)


def use_discreteness(context: Context, side: Prove) -> None:
    """From a < b, a + 1 ≤ b; from a ≤ b ≤ a, a = b; and from k ≤ 0, k = 0."""
    if not (known := natural_atoms(context)):
        return
    for row in fact_rows(context):
        if row.op is Op.GT and row.polynomial.degree() and (sides := _as_difference(context, row.polynomial)):
            gap = _together(*sides)[4]
            if (apart := side(context, gap.conclusion.args[0])) is not None:
                context.add(derive.detach(gap, apart))
    weak = {
        row.polynomial: row for row in fact_rows(context) if row.op is Op.GE and row.polynomial.atoms() <= known.keys()
    }
    for p, row in weak.items():
        if len(p.atoms()) > 1 and p.leading() > 0 and -p in weak:
            context.add(rows.vanishing(context, row, weak[-p]))
    for atom in known:
        p = Polynomial.of((atom,))
        bounded = any(
            row.polynomial.terms.get((atom,), 0) < 0 for row in fact_rows(context) if row.polynomial.atoms() == {atom}
        )
        if bounded and (below := sign(context, -p, Op.GE)) and (above := sign(context, p, Op.GE)):
            context.add(rows.vanishing(context, above, below))
