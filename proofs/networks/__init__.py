"""Networks and losses over a probability measure."""

from verify.symbolic import Lemma

NETWORKS: tuple[Lemma, ...] = ()
