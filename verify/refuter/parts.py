"""The subterms of formulas, remembered, since the steps of a lemma repeat its hypotheses."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

from verify.terms import Term


@lru_cache(maxsize=1 << 11)
def parts_of(formula: Term) -> tuple[Term, ...]:
    return tuple(formula.subterms())


def all_parts(formulas: Iterable[Term]) -> list[Term]:
    """Each once, in the order in which they first occur."""
    return list(dict.fromkeys(chain.from_iterable(map(parts_of, formulas))))
