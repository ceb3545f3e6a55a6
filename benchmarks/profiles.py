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

OWN_LINES, CUMULATIVE_LINES = 6, 16
WRAPPER_SHARE = 0.9  # a function with more of the time only calls the rest
SAMPLES_PER_SECOND = 100
IMPORTS, BUILT_IN, STANDARD = "import machinery", "built-in functions", "standard library"
_FRAME = re.compile(r"(?P<name>.*) \((?P<file>.*?)(:\d+)?\)")


@dataclass
class Costs:
    packages: Counter[str] = field(default_factory=Counter)  # the time in each one's own code
    own: Counter[str] = field(default_factory=Counter)  # by function
    cumulative: Counter[str] = field(default_factory=Counter)  # by function of the product

    def add(self, file: str, name: str, own: int, cumulative: int) -> None:
        package, function = package_of(file), f"{'/'.join(PurePath(file).parts[-2:])}: {name}".removeprefix("~: ")
        self.packages[package] += own
        self.own[function] += own
        if package.startswith(("verify.", "proofs")):
            self.cumulative[function] += cumulative

    def table(self) -> Table:
        total = self.packages.total() or 1
        callers = [each for each in self.cumulative.most_common() if each[1] < WRAPPER_SHARE * total]
        groups = {
            "package, own": self.packages.most_common(OWN_LINES),
            "function, cumulative": callers[:CUMULATIVE_LINES],
            "function, own": self.own.most_common(OWN_LINES),
        }
        cells = [(kind, f"`{name}`", f"{cost / total:.0%}") for kind in groups for name, cost in groups[kind] if cost]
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
            total.packages += costs.packages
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
        for file, name in dict.fromkeys(frames):
            costs.add(file, name, own=int(count) * ((file, name) == frames[-1]), cumulative=int(count))
    return costs.table()
