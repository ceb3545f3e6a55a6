"""A counterexample's plots as inline SVG. Import it only to draw one: Matplotlib takes most of a second to load.

Colours become the page's own, so that a plot follows light, dark and print. Dashes and hatching tell things apart.
"""

import io
import math
import re
import warnings
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import groupby
from xml.etree import ElementTree

from markupsafe import Markup
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from verify.report.page import inert
from verify.results.instances import Curve, Standing, Sweep

INK, FAINT, PAPER, BAD, SHADE, LINK = "#000001", "#000002", "#000003", "#000004", "#000005", "#000006"
PAGE_COLOURS = {INK: "ink", FAINT: "faint", PAPER: "paper", BAD: "bad", SHADE: "line", LINK: "link"}
INCHES = (4.4, 2.7)
STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "verify",  # the same plot gives the same file
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.limits": (-3, 4),
    **dict.fromkeys(("axes.edgecolor", "xtick.color", "ytick.color"), FAINT),
    **dict.fromkeys(("text.color", "axes.labelcolor"), INK),
}
INDEXED = re.compile(r"(\w)_(\w|\{[^{}]*\})")
FARTHEST = 20  # a curve leaves the plot beyond this many times the size of the counterexample's sides
REMEMBERED = 256  # plots: a class of students repeats its mistakes


@lru_cache(REMEMBERED)
def sweep_svg(sweep: Sweep) -> Markup:
    return _svg(partial(_draw_sweep, sweep), "Both sides of the relation")


@lru_cache(REMEMBERED)
def curve_svg(curve: Curve) -> Markup:
    return _svg(partial(_draw_curve, curve), "The graph of a function")


def _draw_sweep(sweep: Sweep, axes: Axes) -> None:
    places = [sample.at for sample in sweep.samples]
    half = (places[1] - places[0]) / 2
    for standing, group in groupby(sweep.samples, lambda sample: sample.standing):
        run = [sample.at for sample in group]
        if standing is Standing.BREAKS:
            axes.axvspan(run[0] - half, run[-1] + half, fill=False, hatch="//", edgecolor=BAD, linewidth=0, alpha=0.5)
        elif standing is Standing.OUTSIDE:
            axes.axvspan(run[0] - half, run[-1] + half, facecolor=SHADE, linewidth=0, alpha=0.6)
    for side, (colour, dashes) in enumerate([(INK, "-"), (LINK, "--")]):
        heights = [sample.sides[side] if sample.sides else math.nan for sample in sweep.samples]
        axes.plot(places, heights, dashes, color=colour, marker="." if sweep.is_discrete else "")
    if sides := sweep.marked.sides:
        axes.plot([sweep.marked.at] * 2, sides, "o-", color=BAD, markeredgecolor=PAPER, markersize=7)
        (low, high), farthest = axes.get_ylim(), FARTHEST * max(map(abs, sides)) or math.inf
        axes.set_ylim(max(low, -farthest), min(high, farthest))
    axes.set_xlim(places[0] - half, places[-1] + half)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=sweep.is_discrete, steps=[1, 2, 5, 10]))
    axes.set_xlabel(inert(sweep.quantity))


def _draw_curve(curve: Curve, axes: Axes) -> None:
    axes.plot(*zip(*curve.points, strict=True), color=INK)
    for name, t, height in curve.marks:
        axes.plot([t], [height], "o", color=BAD, markeredgecolor=PAPER, markersize=7)
        axes.annotate(inert(name), (t, height), xytext=(0, 8), textcoords="offset points", ha="center")
    axes.margins(y=0.15)
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.set_xlabel("argument")


def _svg(draw: Callable[[Axes], None], label: str) -> Markup:
    drawn = io.StringIO()
    with style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser sets the text, in its own fonts
        figure = Figure(INCHES)
        draw(figure.add_axes((0.13, 0.18, 0.84, 0.75)))
        figure.savefig(drawn, format="svg", transparent=True)
    root = ElementTree.fromstring(drawn.getvalue())
    for element in list(root.iter()):
        _for_the_page(element)
    root.attrib = {"viewBox": root.attrib["viewBox"], "role": "img", "aria-label": label}
    return Markup(ElementTree.tostring(root, encoding="unicode"))


def _for_the_page(element: ElementTree.Element) -> None:
    """Without namespaces, which HTML lacks, or styles and ids that would reach beyond the plot."""
    element[:] = [child for child in element if not child.tag.endswith(("}metadata", "}style"))]
    element.tag, element.tail = element.tag.rpartition("}")[2], None
    attributes = {name.rpartition("}")[2]: " ".join(value.split()) for name, value in element.attrib.items()}
    if element.tag == "g":
        attributes.pop("id", None)
    if element.tag != "text":
        element.text = None
    elif indexed := INDEXED.fullmatch(element.text or ""):
        element.text, index = indexed[1], ElementTree.SubElement(element, "tspan", {"dy": ".3em", "font-size": "75%"})
        index.text = indexed[2].strip("{}")
    if "style" in attributes:
        for colour, name in PAGE_COLOURS.items():
            attributes["style"] = attributes["style"].replace(colour, f"var(--{name})")
    element.attrib = attributes
