"""Which result cites which, laid out in columns. A result stands to the right of all that it cites."""

from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import accumulate, chain, pairwise
from statistics import fmean

from rich.cells import cell_len

from verify.kernel import RULES
from verify.report.evidence import cited
from verify.report.page import inert
from verify.results import Report, Result, Verdict

# In pixels, for a 12-pixel monospaced font.
CHARACTER_WIDTH = 7.3
NODE_HEIGHT = 24
ROW_HEIGHT = 36
COLUMN_GAP = 64
MARGIN = 8
PADDING_CHARACTERS = 4  # with the verdict's mark

Key = int | str  # a position in the report, or the name of a result outside it


@dataclass(frozen=True)
class Node:
    name: str
    position: int | None
    x: int
    y: int
    width: int


@dataclass(frozen=True)
class Graph:
    nodes: list[Node]
    edges: list[tuple[Node, Node]]  # the cited result first
    width: int
    height: int


def uses(report: Report, result: Result) -> dict[str, Key]:
    """The results that its certificates cite, by name."""
    return {name: _find(report, result, name) for name in cited(result) if name not in RULES}


def _find(report: Report, user: Result, name: str) -> Key:
    """A certificate has only the id, which unrelated files may share. In doubt, the result counts as outside."""
    found = [
        position
        for position, result in enumerate(report)
        if result.id == name and result is not user and result.verdict is Verdict.PROVED
    ]
    found = [position for position in found if report[position].file == user.file] or found
    return found[0] if len(found) == 1 else name


def folded(report: Report) -> frozenset[int]:
    """The positions of the supporting lemmas that are proved, unless there is nothing else to lead with."""
    positions = frozenset(position for position, result in enumerate(report) if result.supporting and result.ok)
    return positions if len(positions) < len(report) else frozenset()


def _reached(cites: dict[Key, list[Key]], start: Key, through: Container[Key]) -> list[Key]:
    """What a result cites, directly or by way of those in `through`."""
    found, pending = dict.fromkeys(cites[start]), list(cites[start])
    while pending:
        if (key := pending.pop()) in through:
            pending += [each for each in cites[key] if each not in found]
            found |= dict.fromkeys(cites[key])
    return list(found)


def _sources(report: Report) -> dict[Key, list[Key]]:
    """An edge passes through folded lemmas, and is left out if a longer path implies it."""
    cites: dict[Key, list[Key]] = {position: [*uses(report, result).values()] for position, result in enumerate(report)}
    hidden = folded(report)
    shown = {
        key: [each for each in _reached(cites, key, hidden) if each not in hidden] for key in cites if key not in hidden
    }
    under = {key: _reached(shown, key, shown) for key in shown}
    return {
        key: [each for each in used if not any(each in under.get(other, ()) for other in used if other != each)]
        for key, used in shown.items()
        if used
    }


def lay_out(report: Report) -> Graph:
    """Results that neither cite nor are cited are left out."""
    sources = _sources(report)
    columns = _columns(sources)
    names = {key: key if isinstance(key, str) else report[key].id for column in columns for key in column}
    lengths = [max(cell_len(inert(names[key])) for key in column) for column in columns]
    widths = [round(CHARACTER_WIDTH * (PADDING_CHARACTERS + length)) for length in lengths]
    lefts = list(accumulate((width + COLUMN_GAP for width in widths), initial=MARGIN))
    nodes: dict[Key, Node] = {}
    top = MARGIN
    for band in _bands(sources):
        parts = [[key for key in band if key in column] for column in columns]
        tallest = max(map(len, parts))
        for part, x, width in zip(parts, lefts, widths, strict=False):
            # Each goes near what it cites, so that few edges cross.
            part.sort(key=lambda key: fmean([nodes[each].y for each in sources.get(key, ()) if each in nodes] or [0]))
            for row, key in enumerate(part, (tallest - len(part)) // 2):  # rows line up, to leave lanes between them
                nodes[key] = Node(names[key], None if isinstance(key, str) else key, x, top + row * ROW_HEIGHT, width)
        top += tallest * ROW_HEIGHT
    edges = [(nodes[source], nodes[key]) for key in sources for source in sources[key]]
    return Graph(list(nodes.values()), edges, lefts[-1] - COLUMN_GAP + MARGIN, top)


def _bands(sources: dict[Key, list[Key]]) -> list[list[Key]]:
    """The connected parts. In each, results that are cited together stay together."""
    bands: list[list[Key]] = []
    for key, used in sources.items():
        met = [band for band in bands if not {key, *used}.isdisjoint(band)]
        merged = list(dict.fromkeys(chain(*met, used, [key])))
        bands = [band for band in bands if band not in met] + [merged]
    return sorted(bands, key=len, reverse=True)


def route(source: Node, user: Node) -> str:
    """An edge as an SVG path. It passes other columns between their rows, or it would seem to start at their nodes."""
    points = [(source.x + source.width, source.y + NODE_HEIGHT // 2), (user.x, user.y + NODE_HEIGHT // 2)]
    if user.x - points[0][0] > COLUMN_GAP:
        lane = user.y - (ROW_HEIGHT - NODE_HEIGHT) // 2
        points[1:1] = [(points[0][0] + COLUMN_GAP, lane), (user.x - COLUMN_GAP, lane)]
    curves = (f"C{(x0 + x1) // 2} {y0} {(x0 + x1) // 2} {y1} {x1} {y1}" for (x0, y0), (x1, y1) in pairwise(points))
    return f"M{points[0][0]} {points[0][1]}{''.join(curves)}"


def _columns(sources: dict[Key, list[Key]]) -> list[list[Key]]:
    sorter = TopologicalSorter(sources)
    with suppress(CycleError):  # shared ids can look like a circle, whose results get a last column
        sorter.prepare()
    columns = []
    while ready := sorter.get_ready():
        columns.append(list(ready))
        sorter.done(*ready)
    placed = {key for column in columns for key in column}
    return list(filter(None, [*columns, [key for key in sources if key not in placed]]))
