"""Ten times the lemmas and ten times the steps, in a document and in a suite; and checking again with the cache.

The time for the smallest such file is taken off both sides, so that start-up cannot hide the growth. That needs
processor time: on the wall clock, a short document is read for nothing while the first worker starts.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import mean
from tempfile import mkdtemp

from ..findings import Findings, Plan, Row, Table, figure
from . import generated
from .running import Check, check, memory_row, profile

SIZES = {"lemmas": 60, "steps": 200}
QUICK_SIZE = 2
STEPS_IN_A_LEMMA = 2
FACTOR, TARGET = 10, 12
OPTIONS = "--jobs", "1", "--timeout", "600"  # the time-out is for a whole lemma, however long


@dataclass(frozen=True)
class Form:
    name: str
    suffix: str
    write: Callable[[Sequence[int], int], str]


FORMS = Form("a document", ".tex", generated.document), Form("a suite", ".py", generated.suite)


class _Project:
    """One generated file, with a cache of its own."""

    def __init__(self, form: Form, what: str, size: int, folder: Path) -> None:
        self.form, self.folder = form, Path(mkdtemp(dir=folder))
        self.file = self.folder / f"lemmas{form.suffix}"
        lemmas, self.steps = (size, STEPS_IN_A_LEMMA) if what == "lemmas" else (1, size)
        self.numbers = list(range(1, lemmas + 1))
        self.cold = self.checked()

    def checked(self) -> Check:
        self.file.write_text(self.form.write(self.numbers, self.steps), encoding="utf-8")
        found = check([str(self.file), *OPTIONS], self.folder, cache=self.folder / "cache")
        verdicts = [verdict for each in found.verdicts.values() for verdict in each]
        if (proved := verdicts.count("proved")) != (goals := len(self.numbers) * (self.steps + 1)):
            raise RuntimeError(f"{proved} of the {goals} goals in {self.form.name} were proved")
        return found


def measure(plan: Plan) -> Findings:
    findings, runs, cells = Findings(), [], []
    for form in FORMS:
        for what, full_size in SIZES.items():
            size = QUICK_SIZE if plan.is_quick else full_size
            try:
                project, least, small = _side_by_side(partial(_Project, form, what, folder=plan.folder), size)
            except RuntimeError as error:
                findings.faults.append(f"ten times the {what}: {error}")
                continue
            runs.append(large := project.cold.run)
            name = f"{FACTOR * size} {what} in {form.name}, less start-up"
            profiler = partial(profile, ["check", str(project.file), *OPTIONS], plan.folder)
            findings.rows.append(
                Row(name, large.work - least, small - least, "s", f"{size} {what}", most=TARGET, profiler=profiler)
            )
            findings.rows += _again(project) if what == "lemmas" else []
            cells.append([f"{size} {what} in {form.name}", *map(figure, (least, small, large.work, large.megabytes))])
    findings.rows += [memory_row("on the generated files", runs)] if runs else []
    findings.tables.append(Table("Growth, in processor time", ("n", "One, s", "n, s", "10n, s", "10n, MB"), cells))
    return findings


def _side_by_side(project: Callable[[int], _Project], size: int) -> tuple[_Project, float, float]:
    """The large file, and the mean times for one and for `size`, which take turns on the other core meanwhile.

    A shared machine's speed drifts by more than the target allows, and so it drifts alike for all three.
    """
    least, small = list[float](), list[float]()
    with ThreadPoolExecutor(1) as beside:
        large = beside.submit(project, FACTOR * size)
        while not (small and large.done()):
            least.append(project(1).cold.run.work)
            small.append(project(size).cold.run.work)
    return large.result(), mean(least), mean(small)


def _again(project: _Project) -> list[Row]:
    unchanged, count = project.checked(), len(project.numbers)
    old, project.numbers[count // 2] = project.numbers[count // 2], count + 1
    dependent = {generated.id_of(count + 1), *unchanged.citing(generated.id_of(old))}
    changes = (
        ("unchanged", unchanged, set[str](), "none is searched again"),
        ("one lemma edited", project.checked(), dependent, f"only it and those that cited it ({len(dependent) - 1})"),
    )
    return [
        Row(
            f"{count} lemmas in {project.form.name} again, {change}",
            found.run.seconds,
            project.cold.run.seconds,
            "s",
            "cold",
            proviso=proviso,
            objection="" if found.searched == expected else f"{len(found.searched)} searched again",
        )
        for change, found, expected, proviso in changes
    ]
