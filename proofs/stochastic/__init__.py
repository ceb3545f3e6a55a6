"""The lecture's results on stochastic gradients."""

from verify.symbolic import Lemma

STOCHASTIC: tuple[Lemma, ...] = ()
