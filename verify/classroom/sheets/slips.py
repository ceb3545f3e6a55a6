"""A proof's chains, and the slips that an author might have made in them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from verify.printing import text
from verify.probing.edits import SLIGHT, Edit, Kind, edits, literal
from verify.terms import Lemma, Op, Step, Term
from verify.terms.ops import RELATIONS

Chain = tuple[int, ...]  # the positions of its steps in the lemma


@dataclass(frozen=True)
class Slip:
    changed: tuple[tuple[int, Term], ...]  # the one or two steps that it touches, each with its new formula
    before: Term  # the expression, or the step whose sign is changed
    after: Term
    is_reserve: bool  # easier to spot, so only for want of others

    @property
    def steps(self) -> range:
        return range(self.changed[0][0], self.changed[-1][0] + 1)


def chains(lemma: Lemma) -> list[Chain]:
    """Every step is in one. A step that is no relation stands alone."""
    found: list[Chain] = []
    for position, step in enumerate(lemma.steps):
        if position and _follows(lemma.steps[position - 1], step):
            found[-1] += (position,)
        else:
            found.append((position,))
    return found


def _follows(last: Step, step: Step) -> bool:
    are_relations = last.formula.op in RELATIONS and step.formula.op in RELATIONS
    return are_relations and last.given == step.given and last.formula.args[1] is step.formula.args[0]


def slips(lemma: Lemma, chain: Chain, doubtful: Collection[int | None]) -> Iterator[Slip]:
    """Some of them leave every step true. None touches a step whose context is in doubt."""
    formulas = {position: lemma.steps[position].formula for position in chain}
    if formulas[chain[0]].op not in RELATIONS:
        return
    for position, formula in formulas.items():
        if formula.op in (Op.LE, Op.GE) and position not in doubtful:  # a reversed sign would stand out in its column
            equation = Term(Op.EQ, formula.args)
            yield Slip(((position, equation),), formula, equation, is_reserve=False)
    for start in range(chain[0], chain[-1] + 2):
        sides = {position: side for position, side in ((start - 1, 1), (start, 0)) if position in formulas}
        if not any(position in doubtful for position in sides):
            yield from _in_expression(formulas, sides, lemma.claim)


def _in_expression(formulas: dict[int, Term], sides: dict[int, int], claim: Term) -> Iterator[Slip]:
    """`sides` says on which side of each step the expression stands."""
    [expression] = {formulas[position].args[side] for position, side in sides.items()}
    neighbours = {formulas[position].args[1 - side] for position, side in sides.items()}
    is_stated = expression in claim.subterms()  # so that a slip would show on comparing the two
    for edit in edits(expression):
        if (new := _as_written(edit)) is not None and new not in neighbours:
            changed = tuple((position, _with_side(formulas[position], side, new)) for position, side in sides.items())
            yield Slip(changed, expression, new, is_reserve=is_stated or edit.kind is Kind.SYMBOL)


def _with_side(formula: Term, side: int, new: Term) -> Term:
    return Term(formula.op, (formula.args[0], new) if side else (new, formula.args[1]))


def _as_written(edit: Edit) -> Term | None:
    """The edited expression as an author would have it, or None if no author would."""
    old, new = edit.place.term, edit.new
    was, value = literal(old), literal(new)
    if edit.kind is Kind.CONSTANT and was is None:
        return edit.place.holding(_scaled(old, new.op is Op.DIV)) if old.op is Op.MUL else None
    if edit.kind is Kind.CONSTANT:
        fits = was is not None and value is not None and value != 0 and (was.q != 1 or value.q == 1)
        return edit.result if fits and edit.size == SLIGHT else None
    if edit.kind is Kind.EXPONENT:  # a square is lost or gained; a cube among squares would stand out
        is_gained = new.op is Op.POW and new.args[0] is old
        fits = was is None and (not is_gained or old.op is Op.NORM or edit.place.under(Op.MUL, Op.DIV))
        return edit.result if fits else None
    return edit.result if edit.kind is Kind.SYMBOL or (edit.kind is Kind.SIGN and edit.size == SLIGHT) else None


def _scaled(product: Term, is_halved: bool) -> Term:
    """The 2 goes with the first factor: α/2·‖x‖² and 2·α·‖x‖²."""
    if product.op in (Op.MUL, Op.NEG) or (product.op is Op.DIV and not is_halved):
        return Term(product.op, (_scaled(product.args[0], is_halved), *product.args[1:]))
    if product.op is Op.DIV:
        return product.args[0] / _scaled(product.args[1], False)
    return product / 2 if is_halved else 2 * product


def is_discreet(slip: Slip) -> bool:
    """It shows in print, and brings no bracket that the original lacks."""
    before, after = text(slip.before), text(slip.after)
    return before != after and after.count("(") <= before.count("(")
