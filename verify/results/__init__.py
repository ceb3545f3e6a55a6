"""What a check found, as plain data that can be pickled. Formulas are already text."""

from verify.results.instances import Counterexample, Trials
from verify.results.outcomes import (
    Certificate,
    Outcome,
    Problem,
    Record,
    Report,
    Result,
    Status,
    Verdict,
    place,
)

__all__ = [
    "Certificate",
    "Counterexample",
    "Outcome",
    "Problem",
    "Record",
    "Report",
    "Result",
    "Status",
    "Trials",
    "Verdict",
    "place",
]
