from dataclasses import dataclass

import pytest

from verify import reader
from verify.printing import text


@dataclass
class Read:
    """The one result of a text, in words."""

    entry: reader.Entry

    @property
    def hypotheses(self):
        return [text(each.formula) for each in self.entry.lemma.hypotheses]

    @property
    def claims(self):
        assert self.fault is None
        return [text(reading.lemma.claim) for reading in self.entry.readings]

    @property
    def fault(self):
        return self.entry.readings[0].claim.fault

    @property
    def doubts(self):
        return [each.message for each in self.entry.readings[0].claim.doubts]

    @property
    def steps(self):
        return [text(step.formula) for step in self.entry.lemma.steps]

    @property
    def given(self):
        return [list(map(text, step.given)) for step in self.entry.lemma.steps]

    @property
    def parts(self):
        return self.entry.readings[0].steps


@pytest.fixture
def read():
    def read(statement, proof="", before="", after=""):
        lemma = (
            f"{before}\\begin{{lemma}}\n{statement}\n\\end{{lemma}}\n\\begin{{proof}}\n{proof}\n\\end{{proof}}\n{after}"
        )
        [entry] = reader.read_text(lemma, "notes.tex", ["prop22"])
        return Read(entry)

    return read
