"""The lecture's results on gradient descent. R is the risk."""

from .descent import descent, erratum18
from .pl_rate import erratum19, pl_rate
from .strong_pl import strong_pl

LECTURE = (strong_pl, descent, pl_rate, erratum18, erratum19)
