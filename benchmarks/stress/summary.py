"""The counts of a run, and what went wrong in it."""

from collections.abc import Sequence

from benchmarks.stress.checking import VERDICTS, Finding
from benchmarks.stress.generator import CONSTRUCTS

WIDTH = 12


def fault(finding: Finding) -> str:
    if finding.wrong:
        return f"WRONG {finding.number}: {finding.wrong}"
    return finding.traceback and f"TRACEBACK {finding.number}: {finding.traceback.rstrip()}"


def _row(name: str, cells: Sequence[object]) -> str:
    return name.ljust(max(map(len, CONSTRUCTS))) + "".join(str(cell).rjust(WIDTH) for cell in cells)


def _counts(findings: Sequence[Finding]) -> list[int]:
    counts = [len(findings)]
    for verdict in VERDICTS:
        given = [finding for finding in findings if finding.verdict == verdict]
        counts += [len(given), sum(x.is_checked for x in given)] if verdict in ("proved", "refuted") else [len(given)]
    return counts


def summary(findings: Sequence[Finding]) -> str:
    """Each "checked" counts those to its left that the evaluator could really judge."""
    lines = [_row("", ["statements", "proved", "checked", "refuted", "checked", "vacuous", "undecided"])]
    lines += [_row(name, _counts([x for x in findings if name in x.constructs])) for name in CONSTRUCTS]
    milliseconds = 1000 * sum(finding.seconds for finding in findings) / len(findings)
    wrong, tracebacks = sum(bool(x.wrong) for x in findings), sum(bool(x.traceback) for x in findings)
    lines += [_row("all", _counts(findings)), "", f"{milliseconds:.0f} ms of processor time for each statement"]
    return "\n".join([*lines, f"{wrong} wrong, {tracebacks} tracebacks"])
