"""Networks and losses over a probability measure."""

from verify.symbolic import Lemma

from .classes import class_linear, l2_monotone
from .events import EVENTS
from .jacobian import JACOBIAN
from .lemma26 import LEMMA26
from .lemma27 import LEMMA27, erratum5
from .ntk_bound import NTK_BOUND
from .remainder import quadratic_remainder
from .thm7 import THM7

NETWORKS: tuple[Lemma, ...] = (
    quadratic_remainder,
    class_linear,
    l2_monotone,
    *JACOBIAN,
    *LEMMA26,
    *LEMMA27,
    *EVENTS,
    *NTK_BOUND,
    *THM7,
    erratum5,
)
