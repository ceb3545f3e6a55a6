"""A referee's questions about a result: is each hypothesis needed, is it sharp, what repairs it, would a slip show?

Not trusted. Each question becomes variants of the lemma, which the prover and the refuter decide as they do any goal,
in workers that are killed when they overrun. The lemma is checked first, so that its variants can use what was proved.

Limits: a variant differs from the original in one thing. Searches stop by the clock.

edits      small edits of a formula; it needs only terms
variants   a step or claim with a hypothesis dropped, a formula edited or a condition added
deciding   the prover and the refuter on one variant
sharpness  the worst ratio
constants, bracket   the constant that a user names, and its best value
repairs, mutants     which edits are tried
questions  what a worker is asked
asking     which questions a result gets
running    `probe`, and a whole run
findings   the answers as plain data
as_text, as_json     and as reports
"""

from verify.probing.asking import Agenda, Topic
from verify.probing.findings import Bracket, Change, End, Necessity, Need, Probe, ProbeReport, Repairs, Sharpness
from verify.probing.running import Interrupted, probe, run

__all__ = [
    "Agenda",
    "Bracket",
    "Change",
    "End",
    "Interrupted",
    "Necessity",
    "Need",
    "Probe",
    "ProbeReport",
    "Repairs",
    "Sharpness",
    "Topic",
    "probe",
    "run",
]
