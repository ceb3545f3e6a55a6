"""Certificates that the workers of one run hand to each other, so that each lemma is searched for once."""

import hashlib
import os
import pickle
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from verify.kernel import Proof
from verify.terms import Lemma


@dataclass(frozen=True)
class Exchange:
    """The folder is private to the run. What is read from it still goes through the kernel."""

    folder: Path

    def _path(self, lemma: Lemma, step: int | None) -> Path:
        return self.folder / hashlib.sha256(repr((lemma.id, lemma.source, step)).encode()).hexdigest()

    def get(self, lemma: Lemma, step: int | None) -> Proof | None:
        with suppress(OSError):
            certificate: Proof = pickle.loads(self._path(lemma, step).read_bytes())
            return certificate
        return None

    def put(self, lemma: Lemma, step: int | None, certificate: Proof) -> None:
        draft = self.folder / str(os.getpid())
        with suppress(OSError, RecursionError):  # the others can search for it themselves
            draft.write_bytes(pickle.dumps(certificate))
            draft.replace(self._path(lemma, step))
