"""Results that are made up here, so that no test of a format has to prove anything."""

import pytest

from verify.results import Certificate, Counterexample, Outcome, Problem, Report, Result, Trials, Verdict


@pytest.fixture
def results():
    certificate = Certificate(("a ≤ b, or else:", "  the square (a − b)²"), ("algebra", "order"), ("step 1 of good",))
    found = Counterexample(2, (("a", "1/2"), ("f", "t ↦ |t|")), "|a| < f(0)", "|1/2|", "−7")
    proved = Outcome("a ≤ b", 3, Verdict.PROVED, certificate=certificate, trials=Trials(2000, 1500, 0.75))
    refuted = Outcome("|a| < f(0)", 4, Verdict.REFUTED, counterexample=found)
    fault = Problem("no such command", "b.tex", 2, 5, r"a + \oops")
    outcomes = {
        "good": {"claim": proved, "steps": (proved,)},
        "slip": {"claim": proved, "steps": (proved, refuted), "hypotheses": ("a > 0",)},
        "known": {"claim": refuted, "erratum": True},
        "mended": {"claim": proved, "erratum": True},
        "open": {"claim": Outcome("a ≤ c", 5, reason="out of time", instance=found)},
        "crash": {"claim": Outcome("a ≤ c", 5, reason="it crashed", internal_error=True)},
        "garbled": {"claim": Outcome("", 2, Verdict.UNREADABLE, fault=fault)},
    }
    return {id: Result(id, "", "notes.py", 3, **fields) for id, fields in outcomes.items()}


@pytest.fixture
def markup():
    return "<script>alert(1)</script> \"'><img src=x> ![a](b) *c* `d` ``` | &amp; ]]> {{7*7}}"


@pytest.fixture
def hostile(markup):
    """Markup and control characters in every text."""
    text = markup + "\n# e\x00\x1b[31m\ud800\uffff\u202e"
    problem, pairs = Problem(text, text, 1, 2, text), ((text, text),)
    found = Counterexample(1, pairs, text, text, text)
    said = {"reason": text, "given": (text,), "conditions": (text,), "partial": (problem,)}
    steps = (
        Outcome(text, 1, Verdict.PROVED, certificate=Certificate((text,), ("logic",), (text + "2",)), **said),
        Outcome(text, 1, Verdict.UNREADABLE, fault=problem),
        Outcome(text, 1, trials=Trials(5, 5, 1.0, pairs, text), certificate=Certificate((text,), (), ())),
    )
    claim = Outcome(text, 1, Verdict.REFUTED, counterexample=found, **said)
    return Report((Result(text, text, text, 1, claim, steps, (text,), (text,), unread=(problem,)),), (problem,))
