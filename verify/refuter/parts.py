"""The subterms of formulas, remembered, since the steps of a lemma repeat its hypotheses."""

from collections.abc import Container, Iterable
from functools import lru_cache
from itertools import chain

from verify.terms import Op, Term


@lru_cache(maxsize=1 << 11)
def parts_of(formula: Term) -> tuple[Term, ...]:
    return tuple(formula.subterms())


def all_parts(formulas: Iterable[Term]) -> list[Term]:
    """Each once, in the order in which they first occur."""
    return list(dict.fromkeys(chain.from_iterable(map(parts_of, formulas))))


def operands(term: Term, ops: Container[Op]) -> list[Term]:
    """What is left when these operations are taken apart. Each comes once, however often it is used."""
    seen, pending, found = set[Term](), [term], []
    while pending:
        if (part := pending.pop()) not in seen:
            seen.add(part)
            if part.op in ops:
                pending += reversed(part.args)
            else:
                found.append(part)
    return found


def unguarded(formula: Term) -> Term:
    return formula.args[1] if formula.op is Op.IMPLIES else formula
