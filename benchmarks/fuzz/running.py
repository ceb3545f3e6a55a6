"""One input, and the counts over many."""

import math
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from random import Random

from benchmarks.fuzz import documents, formulas, reading, reports
from verify import reader
from verify.printing import text

ROOT = Path(__file__).parents[2]
KINDS = ("generated document", "mutated document", "formula", "mutated report")
SLOW_SECONDS = 2.0  # of processor time


@dataclass(frozen=True)
class Fault:
    number: int
    cause: str
    input: str


@dataclass
class Tally:
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)  # by kind and outcome
    faults: list[Fault] = field(default_factory=list)


def check_formula(written: formulas.Written) -> str:
    """If it is ambiguous, one of its readings must be what was meant: a verdict needs them all."""
    [entry] = reader.read_text(
        rf"\begin{{lemma}}{formulas.SETTING} Then ${written.latex} \le 1$.\end{{lemma}}", "a.tex"
    )
    if any(each.claim.fault for each in entry.readings):
        return "refused"
    if not abs(written.value) < 1e9:
        return "undefined"
    sides = [each.lemma.claim.args[0] for each in entry.readings]
    if not any(math.isclose(formulas.value(side), written.value, rel_tol=1e-6, abs_tol=1e-6) for side in sides):
        raise reading.Wrong(f"it has another value: {' or '.join(map(text, sides))}")
    return "same value"


class Fuzzer:
    def __init__(self, seed: int, folders: Iterable[Path] = (), slow: float = SLOW_SECONDS) -> None:
        """The documents in `folders` are mutated, beside the project's own."""
        paths = [path for each in (ROOT / "exercises", ROOT / "examples", *folders) for path in sorted(each.rglob("*"))]
        self._corpus = [(path.suffix, path.read_text("utf-8")) for path in paths if path.suffix in reader.SUFFIXES]
        self._reports = reports.split((ROOT / "tests" / "evidence" / "format_1.json").read_text("utf-8"))
        self._seed, self._slow = seed, slow

    def _input(self, number: int, folder: Path) -> tuple[str, Callable[[], str]]:
        """Its text, and its check."""
        random, kind = Random(f"{self._seed}/{number}"), KINDS[number % len(KINDS)]
        if kind == "formula":
            written = formulas.Writer(random).scalar(random.randint(2, 4))
            return written.latex, partial(check_formula, written)
        if kind == "mutated report":
            report = reports.mutant(random, original := random.choice(self._reports))
            return report, partial(reports.check, report, original)
        files = documents.mutant(random, self._corpus) if kind == "mutated document" else documents.generated(random)
        return "\n".join(f"==> {name}\n{each}" for name, each in files.items()), partial(reading.check, files, folder)

    def run(self, numbers: Iterable[int]) -> Tally:
        tally = Tally()
        with tempfile.TemporaryDirectory() as folder:
            for number in numbers:
                shown, check = self._input(number, Path(folder))
                start = time.process_time()
                try:
                    outcome = check()
                    if time.process_time() - start > self._slow:
                        raise reading.Wrong(f"it took over {self._slow:g} s")
                except Exception as error:
                    outcome = "FAULT"
                    tally.faults.append(Fault(number, _cause(error), shown))
                tally.counts[KINDS[number % len(KINDS)], outcome] += 1
        return tally


def _cause(error: Exception) -> str:
    last = traceback.extract_tb(error.__traceback__)[-1]
    place = "" if isinstance(error, reading.Wrong) else f"{Path(last.filename).name}:{last.lineno}: "
    return f"{place}{type(error).__name__}: {error}"
