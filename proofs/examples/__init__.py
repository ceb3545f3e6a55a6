"""Functions that are given by a formula."""

from verify.symbolic import Lemma

EXAMPLES: tuple[Lemma, ...] = ()
