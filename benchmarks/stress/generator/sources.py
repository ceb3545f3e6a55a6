"""The product's own facts, as starting points."""

from functools import cache
from pathlib import Path

from verify.engine.suites import library
from verify.kernel import RULES
from verify.terms import Goal, Lemma

# The library's files whose lemmas are general, and quick to prove.
FILES = (
    *("prop12", "prop13", "prop14", "prop15", "prop17", "zero_lg", "elementary", "powers", "constants", "quadratic"),
    *("mean_value", "minimizers", "convexity", "smoothness", "operators", "combinations", "first_order"),
    *("subgradients", "projections", "composite", "sums"),
)


@cache
def known_lemmas() -> tuple[Lemma, ...]:
    return tuple(x for x in library() if x.source and Path(x.source.file).stem in FILES and not x.erratum)


def rules() -> list[tuple[str, Goal]]:
    return [(name, rule.statement) for name, rule in RULES.items() if rule.statement is not None]


def lemmas() -> list[tuple[str, Goal]]:
    return [(lemma.id, lemma.goal()) for lemma in known_lemmas()]


@cache
def steps() -> list[tuple[str, Goal]]:
    return [(f"a step of {lemma.id}", lemma.goal(step)) for lemma in known_lemmas() for step in lemma.steps]
