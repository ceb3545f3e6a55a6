"""Certificates in the cache. The prover offers each to the kernel before it searches."""

from contextlib import suppress
from functools import lru_cache

from verify.engine.cache import Cache, digest
from verify.evidence.proofs import read_proof, write_proof
from verify.evidence.reading import MAX_PROOF_SIZE, BadEvidence, at
from verify.evidence.tables import TableReader, TableWriter
from verify.kernel import Proof
from verify.terms import Lemma, Reason

REMEMBERED_DIGESTS = 1 << 13


class Certificates:
    """A certificate names the lemmas that it cites, so it outlasts any edit that leaves their statements alone."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self.has_grown = False

    def get(self, lemma: Lemma, step: int | None) -> Proof | None:
        if (stored := self._cache.read("certificate", digest_of(lemma), step)) is not None:
            with suppress(BadEvidence), at("the cache"):
                return read_proof(stored, TableReader(stored, MAX_PROOF_SIZE))
        return None

    def put(self, lemma: Lemma, step: int | None, certificate: Proof) -> None:
        tables, self.has_grown = TableWriter(), True
        stored = {"proof": write_proof(certificate, tables), "sorts": tables.sorts, "terms": tables.terms}
        self._cache.write(stored, "certificate", digest_of(lemma), step)


@lru_cache(maxsize=REMEMBERED_DIGESTS)
def digest_of(lemma: Lemma) -> str:
    """Of all that a search sees. Its title and its place in a file do not count."""
    tables = TableWriter()

    def hints(reasons: tuple[Reason, ...]) -> object:
        return [(each.text, [(name, tables.term(value)) for name, value in each.bindings]) for each in reasons]

    steps = [
        (tables.term(step.formula), tables.several(step.given), hints(step.reasons), step.continues)
        for step in lemma.steps
    ]
    return digest([lemma.id, tables.goal(lemma.goal()), hints(lemma.reasons), steps, tables.sorts, tables.terms])
