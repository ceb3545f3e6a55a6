"""Which result cites which, laid out in columns. A result stands to the right of all that it cites."""

from collections import defaultdict
from collections.abc import Container, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from graphlib import CycleError, TopologicalSorter
from itertools import accumulate, chain, groupby, islice, pairwise
from operator import or_
from statistics import fmean

from rich.cells import cell_len

from verify.kernel import RULES
from verify.report.evidence import cited
from verify.report.page import inert
from verify.results import Report, Verdict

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


def uses(report: Report) -> list[dict[str, Key]]:
    """For each result and then each chain: the results that its certificates cite, by name."""
    anywhere, in_file = defaultdict(list), defaultdict(list)
    for position, result in enumerate(report):
        if result.verdict is Verdict.PROVED:
            anywhere[result.id].append(position)
            in_file[result.id, result.file].append(position)

    def find(name: str, user: int, file: str | None) -> Key:
        """A certificate has only the id, which unrelated files may share. In doubt, the result counts as outside."""
        for namesakes in in_file[name, file], anywhere[name]:
            if found := list(islice((each for each in namesakes if each != user), 2)):
                return found[0] if len(found) == 1 else name
        return name

    return [
        {name: find(name, position, result.file) for name in cited(result) if name not in RULES}
        for position, result in enumerate((*report.results, *report.chains))
    ]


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
    """An edge passes through folded lemmas."""
    cites: dict[Key, list[Key]] = {n: [*used.values()] for n, used in enumerate(uses(report)[: len(report)])}
    hidden = folded(report)
    shown = {
        key: [each for each in _reached(cites, key, hidden) if each not in hidden] for key in cites if key not in hidden
    }
    return {key: used for key, used in shown.items() if used}


def _without_implied(sources: dict[Key, list[Key]], order: Iterable[Key]) -> dict[Key, list[Key]]:
    """Without the edges that a longer path implies. A set of results is an integer, with a bit for each."""
    places: dict[Key, int] = {}
    under: dict[Key, int] = {}
    kept = {}
    for place, key in enumerate(order):
        earlier = [each for each in sources.get(key, ()) if each in places]  # all of them, but in a circle
        indirect = reduce(or_, (under[each] for each in earlier), 0)
        kept[key] = [each for each in sources.get(key, ()) if not (each in places and indirect >> places[each] & 1)]
        places[key], under[key] = place, reduce(or_, (1 << places[each] for each in earlier), indirect)
    return {key: kept[key] for key in sources}


def lay_out(report: Report) -> Graph:
    """Results that neither cite nor are cited are left out."""
    sources = _sources(report)
    columns = _columns(sources)
    column_of = {key: number for number, column in enumerate(columns) for key in column}
    sources = _without_implied(sources, column_of)
    names = {key: key if isinstance(key, str) else report[key].id for key in column_of}
    lengths = [max(cell_len(inert(names[key])) for key in column) for column in columns]
    widths = [round(CHARACTER_WIDTH * (PADDING_CHARACTERS + length)) for length in lengths]
    lefts = list(accumulate((width + COLUMN_GAP for width in widths), initial=MARGIN))
    nodes: dict[Key, Node] = {}
    top = MARGIN
    for band in _bands(sources):
        by_column = groupby(sorted(band, key=column_of.__getitem__), column_of.__getitem__)
        parts = {number: list(part) for number, part in by_column}
        tallest = max(map(len, parts.values()))
        for number, part in parts.items():
            # Each goes near what it cites, so that few edges cross.
            part.sort(key=lambda key: fmean([nodes[each].y for each in sources.get(key, ()) if each in nodes] or [0]))
            for row, key in enumerate(part, (tallest - len(part)) // 2):  # rows line up, to leave lanes between them
                position = None if isinstance(key, str) else key
                nodes[key] = Node(names[key], position, lefts[number], top + row * ROW_HEIGHT, widths[number])
        top += tallest * ROW_HEIGHT
    edges = [(nodes[source], nodes[key]) for key in sources for source in sources[key]]
    return Graph(list(nodes.values()), edges, lefts[-1] - COLUMN_GAP + MARGIN, top)


def _bands(sources: dict[Key, list[Key]]) -> list[list[Key]]:
    """The connected parts, the largest first. In each, results that are cited together stay together."""
    band_of: dict[Key, list[Key]] = {}
    for key, used in sources.items():
        met = {id(band): band for each in (*used, key) for band in [band_of.setdefault(each, [each])]}
        largest, *others = sorted(met.values(), key=len, reverse=True)
        for each in chain(*others):
            largest.append(each)
            band_of[each] = largest
    return sorted({id(band): band for band in band_of.values()}.values(), key=len, reverse=True)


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
