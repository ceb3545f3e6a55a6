"""The bundled library. A result may use only those before it.

A file's docstring says how its result differs from the print. An erratum stands beside the result that repairs it.

definitions          the paper's setting
prop12 … prop25, thm11, thm20, zero_lg   the paper's results on gradient descent, and `rate`, which its theorems share
thm20_sharp          Theorem 20 within a smaller ball
networks             the paper's results on networks and losses over a probability measure
lecture, stochastic  the lecture's results on gradient descent, and on stochastic gradients
examples             functions that are given by a formula
toolbox              general lemmas
"""

from .examples import EXAMPLES
from .lecture import LECTURE
from .networks import NETWORKS
from .prop12 import prop12
from .prop13 import prop13
from .prop14 import prop14
from .prop15 import prop15
from .prop17 import prop17
from .prop21 import prop21
from .prop22 import prop22
from .prop23 import prop23
from .prop24 import erratum3, prop24
from .prop25 import erratum1, erratum4, prop25
from .rate import RATE
from .stochastic import STOCHASTIC
from .thm11 import THM11, erratum6
from .thm20 import THM20, erratum2
from .thm20_sharp import THM20_SHARP
from .toolbox import TOOLBOX
from .zero_lg import erratum7, zero_lg

LIBRARY = (
    prop12,
    prop13,
    prop14,
    prop15,
    prop17,
    zero_lg,
    *TOOLBOX,
    prop21,
    prop22,
    prop23,
    prop24,
    prop25,
    *RATE,
    *THM11,
    *THM20,
    *THM20_SHARP,
    *NETWORKS,
    *LECTURE,
    *STOCHASTIC,
    *EXAMPLES,
    erratum1,
    erratum2,
    erratum3,
    erratum4,
    erratum6,
    erratum7,
)

# The main text restates results of the appendix under other numbers.
RESTATEMENTS = {
    "thm1": ("thm11",),
    "lemma2": ("prop22", "prop23", "prop24"),
    "lemma3": ("prop21",),
    "thm4": ("thm20",),
    "lemma5": ("lemma26",),
    "lemma6": ("lemma27",),
}

# The results of the two texts. Every other entry that is no erratum supports these, or belongs to the toolbox.
HEADLINES = (
    *("prop12", "prop13", "prop14", "prop15", "prop17", "prop21", "prop22", "prop23", "prop24", "prop25"),
    *("thm7", "thm11", "remark18", "thm20", "thm20-sharp", "lemma26", "lemma27"),
    *("zero-lg", "best-step", "ntk-bound", "ex-gaussian-fixed", "ex-softmax"),
    *(lemma.id for lemma in LIBRARY if lemma.id.startswith("lecture-")),
)
