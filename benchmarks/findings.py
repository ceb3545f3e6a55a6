"""What a section of the benchmark is told, and what it hands back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Plan:
    folder: Path  # for scratch files
    limit: float  # seconds for one prover on one goal
    jobs: int  # measurements at a time, where processor time is measured
    is_quick: bool = False  # a small slice, which shows only that the benchmark runs


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    cells: Sequence[Sequence[str]]

    def markdown(self) -> str:
        lines = self.header, ["---"] * len(self.header), *self.cells
        return "\n".join([f"### {self.title}", "", *(f"| {' | '.join(line)} |" for line in lines), ""])


Profiler = Callable[[], Table]


@dataclass(frozen=True)
class Row:
    """One ratio, `measured / baseline`. It is met between `least` and `most`, unless there is an `objection`."""

    what: str
    measured: float
    baseline: float
    unit: str
    against: str  # what the baseline is
    least: float | None = None
    most: float | None = None
    proviso: str = ""  # the rest of the target, in words
    objection: str = ""  # how the proviso fails
    profiler: Profiler | None = None

    @property
    def ratio(self) -> float | None:
        return self.measured / self.baseline if self.baseline > 0 else None

    @property
    def target(self) -> str:
        bounds = [f"{sign} {bound:g}" for sign, bound in (("≥", self.least), ("≤", self.most)) if bound is not None]
        return ", ".join(filter(None, [*bounds, self.proviso]))

    @property
    def is_met(self) -> bool:
        is_enough = self.least is None or self.measured >= self.least * self.baseline
        is_little = self.most is None or (self.ratio is not None and 0 <= self.ratio <= self.most)
        return is_enough and is_little and not self.objection


@dataclass
class Findings:
    rows: list[Row] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  # of the benchmark or the product: the figures cannot be trusted


def figure(value: float) -> str:
    """Three significant digits, or a whole number."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def ratio_table(rows: Sequence[Row]) -> Table:
    cells = [
        (
            row.what,
            f"{figure(row.measured)} {row.unit}",
            f"{figure(row.baseline)} {row.unit} ({row.against})",
            "–" if row.ratio is None else figure(row.ratio),
            row.target,
            "met" if row.is_met else ": ".join(filter(None, ("**missed**", row.objection))),
        )
        for row in rows
    ]
    return Table("Ratios", ("What", "Measured", "Against", "Ratio", "Target", "Result"), cells)
