"""Functions that are given by a formula."""

from verify.symbolic import Lemma

from .derivatives import DERIVATIVES

EXAMPLES: tuple[Lemma, ...] = DERIVATIVES
