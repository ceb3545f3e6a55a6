"""What the properties in a statement mean, printed from the definitions that the kernel and the certifier use."""

from collections.abc import Iterable

from verify.printing.shapes import formula
from verify.properties import PROPERTIES, convex, unfold
from verify.terms import FORMULA, IllTyped, Map, Op, Term
from verify.terms.build import TRUE, all_of


def definitions(formulas: Iterable[Term]) -> tuple[tuple[str, str], ...]:
    """Of the properties with a constant or a domain. Authors agree on the others."""
    used = dict.fromkeys(part for each in formulas for part in each.subterms() if part.op is Op.HAS)
    return tuple(
        (formula(each), formula(_tidied(_folded(meaning, each))))
        for each in used
        if PROPERTIES[each.data].has_parameter or PROPERTIES[each.data].has_domain
        if (meaning := unfold(each)) is not None
    )


def _folded(meaning: Term, statement: Term) -> Term:
    """A part that spells out the convexity of a formula, as in strong convexity, says so by name."""
    if meaning.op is not Op.AND or not PROPERTIES[statement.data].has_domain:
        return meaning
    names: dict[Term | None, Term] = {}
    for part in meaning.subterms():
        if isinstance(part.sort, Map) and part.args:
            try:
                named = convex(part, on=statement.args[-1])
            except IllTyped:
                continue
            names[unfold(named)] = named
    return all_of(names.get(part, part) for part in meaning.args)


def _tidied(statement: Term) -> Term:
    """Without the conditions that a point lies in the whole space."""
    if statement.op not in (Op.AND, Op.IMPLIES, Op.FORALL):
        return statement
    args = tuple(_tidied(arg) if arg.sort == FORMULA else arg for arg in statement.args)
    if statement.op is Op.AND:
        return all_of([arg for arg in args if not _is_trivial(arg)] or args)
    return Term(statement.op, args, statement.data)


def _is_trivial(statement: Term) -> bool:
    return statement.op is Op.MEMBER and statement.args[0].op is not Op.VARIABLE and unfold(statement) is TRUE
