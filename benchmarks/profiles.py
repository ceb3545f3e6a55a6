"""Where the time goes: cProfile for a call, and py-spy for a command with its workers."""

import cProfile
import pstats
import re
import sysconfig
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePath

from .findings import Table
from .isolation import Lost, isolated

PACKAGES, FUNCTIONS = 8, 20  # lines of a profile
WRAPPER_SHARE = 0.97  # a function with more of the time only calls the rest
SAMPLES_PER_SECOND = 100
IMPORTS, BUILT_IN, STANDARD = "import machinery", "built-in functions", "standard library"
_FRAME = re.compile(r"(?P<name>.*) \((?P<file>.*?)(:\d+)?\)")


@dataclass
class Costs:
    own: Counter[str] = field(default_factory=Counter)  # by package
    cumulative: Counter[str] = field(default_factory=Counter)  # by function

    def add(self, file: str, name: str, own: int, cumulative: int) -> None:
        self.own[package_of(file)] += own
        if package_of(file) not in (IMPORTS, STANDARD, "benchmarks"):
            self.cumulative[f"{'/'.join(PurePath(file).parts[-2:])}: {name}".removeprefix("~: ")] += cumulative

    def table(self) -> Table:
        total = self.own.total() or 1
        functions = [each for each in self.cumulative.most_common() if each[1] < WRAPPER_SHARE * total]
        groups = ("package, own", self.own.most_common(PACKAGES)), ("function, cumulative", functions[:FUNCTIONS])
        cells = [(kind, f"`{name}`", f"{cost / total:.0%}") for kind, group in groups for name, cost in group]
        return Table("Profile", ("Time of a", "Name", "Share"), cells)


def package_of(file: str) -> str:
    parts = PurePath(file).parts
    if "site-packages" in parts:
        parts = parts[parts.index("site-packages") + 1 :]
        if parts[0] != "verify":
            return parts[0]
    for index, part in reversed(list(enumerate(parts[:-1]))):
        if part == "verify":
            return f"verify.{PurePath(parts[index + 1]).stem}"
        if part in ("proofs", "benchmarks"):
            return part
    return IMPORTS if "importlib" in file else BUILT_IN if file == "~" else STANDARD


def of_calls(preparations: Sequence[Callable[[], Callable[[], object]]], jobs: int) -> Table:
    """Each preparation runs in a new process, and returns the call to profile."""

    def profiled(prepare: Callable[[], Callable[[], object]]) -> Costs:
        call, profile, costs = prepare(), cProfile.Profile(), Costs()
        profile.runcall(call)
        for (file, _, name), (_, _, own, cumulative, _) in vars(pstats.Stats(profile))["stats"].items():
            costs.add(file, name, round(own * 1e6), round(cumulative * 1e6))
        return costs

    total = Costs()
    for costs in isolated([partial(profiled, prepare) for prepare in preparations], jobs):
        if not isinstance(costs, Lost):
            total.own += costs.own
            total.cumulative += costs.cumulative
    return total.table()


def spy(output: Path) -> list[str]:
    """The words to put before a command, to sample it and its workers."""
    program = Path(sysconfig.get_path("scripts")) / "py-spy"
    options = ["--subprocesses", "--full-filenames", "--nonblocking", "--format", "raw", "--rate"]
    return [str(program), "record", *options, str(SAMPLES_PER_SECOND), "--output", str(output), "--"]


def of_stacks(lines: Iterable[str]) -> Table:
    """py-spy's raw format: the frames from the outermost, joined by semicolons, and then a count."""
    costs = Costs()
    for line in lines:
        stack, _, count = line.rpartition(" ")
        frames = [found.group("file", "name") for frame in stack.split(";") if (found := _FRAME.fullmatch(frame))]
        for frame in dict.fromkeys(frames):
            costs.add(*frame, own=int(count) * (frame == frames[-1]), cumulative=int(count))
    return costs.table()
