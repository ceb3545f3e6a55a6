"""The limits of a run."""

from dataclasses import dataclass, field
from pathlib import Path

from verify.engine.cache import Cache
from verify.engine.pool import default_jobs
from verify.refuter.settings import Settings

DEFAULT_TIMEOUT_SECONDS = 60.0
LONGEST_TIMEOUT_SECONDS = 1_000_000.0

# The least and greatest value of each setting of the harness.
SETTING_RANGES = {"seed": (0, 2**63 - 1), "trials": (1, 10**8), "max_dim": (1, 64), "digits": (15, 10_000)}


class BadOption(ValueError):
    def __init__(self, name: str, demand: str) -> None:
        super().__init__(f"{name} must be {demand}")
        self.name, self.demand = name, demand


@dataclass(frozen=True)
class Options:
    seed: int = Settings.seed
    trials: int = Settings.trials
    max_dim: int = Settings.max_dim
    digits: int = Settings.digits
    timeout: float = DEFAULT_TIMEOUT_SECONDS  # for each result
    jobs: int = field(default_factory=default_jobs)
    preamble: Path | None = None  # definitions for documents that have none of their own
    includes: bool = True  # follow a document's \input and the like
    comments: bool = True  # obey its `verify:` comments
    may_refute: bool = True  # false for a result whose context is partial, where a long hunt would decide nothing
    cache: Cache | None = None  # for the workers of one run, and perhaps for later runs
    evidence: bool = False  # keep the records that a JSON report needs

    def __post_init__(self) -> None:
        if not 0 < self.timeout <= LONGEST_TIMEOUT_SECONDS:
            raise BadOption("timeout", f"above 0 and at most {LONGEST_TIMEOUT_SECONDS:,.0f} seconds")
        if not isinstance(self.jobs, int) or self.jobs < 1:
            raise BadOption("jobs", "a whole number, at least 1")
        for name, (least, greatest) in SETTING_RANGES.items():
            value = getattr(self, name)
            if not isinstance(value, int) or not least <= value <= greatest:
                raise BadOption(name, f"a whole number from {least} to {greatest:,}")

    @property
    def settings(self) -> Settings:
        return Settings(seed=self.seed, trials=self.trials, max_dim=self.max_dim, digits=self.digits)
