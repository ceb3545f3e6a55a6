"""What the trials and the search for a counterexample found."""

from dataclasses import dataclass, field
from enum import StrEnum


@dataclass(frozen=True)
class Trials:
    run: int
    admissible: int  # those that met every hypothesis
    tightest_ratio: float | None = None
    tightest: tuple[tuple[str, str], ...] = ()
    note: str = ""
    ratio_counts: tuple[int, ...] = ()  # trials that met an inequality, by ratio, in equal bins from 0 to 1


class Standing(StrEnum):
    """What is known of an instance near a counterexample."""

    HOLDS = "holds"  # the hypotheses hold, and the relation was not shown to break
    BREAKS = "breaks"  # the hypotheses hold, and the relation breaks
    OUTSIDE = "outside"  # a hypothesis fails, or could not be shown


@dataclass(frozen=True)
class Sample:
    at: float
    sides: tuple[float, float] | None  # none where a side is undefined
    standing: Standing


@dataclass(frozen=True)
class Sweep:
    """Both sides of a relation as one quantity varies, and the rest of a counterexample stays. An illustration."""

    quantity: str
    samples: tuple[Sample, ...]  # from left to right
    marked: Sample  # the counterexample
    is_discrete: bool = False
    is_distance: bool = False  # the sides are not numbers, so the curves are their distance and 0


@dataclass(frozen=True)
class Curve:
    """The graph of a function of one variable, with the named points at which a relation uses it."""

    name: str
    points: tuple[tuple[float, float], ...]
    marks: tuple[tuple[str, float, float], ...] = ()


@dataclass(frozen=True)
class Plot:
    sweep: Sweep | None
    curves: tuple[Curve, ...] = ()


@dataclass(frozen=True)
class Counterexample:
    """An instance that the certifier accepted. `left` and `right` are the values of the relation's sides."""

    dimension: int
    values: tuple[tuple[str, str], ...]
    relation: str
    left: str
    right: str
    script: str = ""  # checks it again with SymPy and mpmath alone
    holds: tuple[tuple[str, str], ...] = ()  # each hypothesis, and why it is true
    nonpositive: tuple[str, ...] = ()  # reals with only an upper bound: none was found where they are all positive
    plot: Plot | None = field(default=None, compare=False, repr=False)  # how much is drawn depends on the clock
