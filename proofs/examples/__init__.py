"""Functions that are given by a formula."""

from verify.symbolic import Lemma

from .derivatives import DERIVATIVES
from .gaussian import erratum12, gaussian_fixed
from .lecture_example import lecture_example
from .softmax import erratum14, softmax, softmax_tail

EXAMPLES: tuple[Lemma, ...] = (
    *DERIVATIVES,
    lecture_example,
    gaussian_fixed,
    softmax_tail,
    softmax,
    erratum12,
    erratum14,
)
