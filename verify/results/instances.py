"""What the trials and the search for a counterexample found."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Trials:
    run: int
    admissible: int  # those that met every hypothesis
    tightest_ratio: float | None = None
    tightest: tuple[tuple[str, str], ...] = ()
    note: str = ""
    ratio_counts: tuple[int, ...] = ()  # trials that met an inequality, by ratio, in equal bins from 0 to 1


@dataclass(frozen=True)
class Counterexample:
    """An instance that the certifier accepted. `left` and `right` are the values of the relation's sides."""

    dimension: int
    values: tuple[tuple[str, str], ...]
    relation: str
    left: str
    right: str
    script: str = ""  # checks it again with SymPy and mpmath alone
