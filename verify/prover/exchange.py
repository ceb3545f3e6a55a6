"""Certificates from elsewhere: another worker, or an earlier run."""

from typing import Protocol

from verify.kernel import Proof
from verify.terms import Lemma


class Exchange(Protocol):
    """What it gives is only a candidate, and goes through the kernel. A step of None is the claim."""

    def get(self, lemma: Lemma, step: int | None) -> Proof | None: ...

    def put(self, lemma: Lemma, step: int | None, certificate: Proof) -> None: ...
