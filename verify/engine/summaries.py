"""Theorems and trials as plain result data."""

import math

from verify import refuter, results
from verify.kernel import Theorem
from verify.report.certificate import in_words


def certificate_of(theorem: Theorem) -> results.Certificate:
    words = tuple(in_words(theorem))
    return results.Certificate(words, tuple(sorted(theorem.rules)), tuple(sorted(theorem.citations)))


def ratio_of(trials: refuter.Trials) -> float | None:
    ratio = trials.tightest_ratio
    return ratio if ratio is not None and math.isfinite(ratio) else None


def summary_of(trials: refuter.Trials) -> results.Trials:
    return results.Trials(
        trials.run, trials.admissible, ratio_of(trials), trials.tightest, trials.note, trials.ratio_counts
    )
