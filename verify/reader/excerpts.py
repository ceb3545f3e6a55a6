"""The parts of a written formula that a paraphrase can quote. Each is None if the formula has another form."""

import re
from collections.abc import Callable

from verify.reader.notation import COUNTING_LETTERS, ORDERS
from verify.reader.phrasing import Unit, problem_of

_SYMBOL = r"(?:\\[a-zA-Z]+ |[^\W\d])"
_NEXT, _ARROW = r"[^=<>]+?(?:_\{[a-z]\+1\}|\^\+|\^\{\+\})", r"(?:\\leftarrow |\\gets |←)"
SPACE = r"(?:\\mathbb (?:\{R\}|R)|ℝ)(?:\^(?:\w|\{\w\}))?|H|\\mathcal (?:\{H\}|H)"


def _of_pair(position: int) -> Callable[[Unit], str | None]:
    return lambda unit: (
        unit.subjects[position] if len(unit.subjects) == 2 and not re.search("dots|…|times|×", unit.source) else None
    )


def _group(pattern: str) -> Callable[[Unit], str | None]:
    return lambda unit: match[1] if (match := re.fullmatch(pattern, unit.source)) else None


# a_k or f(x_k)
_SEQUENCE = re.compile(r"(?P<f>(?:\\[a-z]+ |\w)\()?(?:\\[a-zA-Z]+ |\w)_\{?(?P<index>[knt])\}?(?(f)\))")


def _of_sequence(part: str) -> Callable[[Unit], str | None]:
    def found(unit: Unit) -> str | None:
        term = re.sub(r"^(?:\(|\\\{)(.+)(?:\)|\\\})$", r"\1", unit.source)
        if (match := _SEQUENCE.fullmatch(term)) is None:
            return None
        return {"term": term, "index": match["index"], "next": re.sub(r"_\{?(\w)\}?", r"_{\1+1}", term)}[part]

    return found


def _bounded_below(unit: Unit) -> str | None:
    """The f of "f* > −∞", "inf f > −∞" or "f* = inf f > −∞"."""
    star = r"(?:\^\{?(?:\*|\\star |\\ast )\}?)"
    pattern = rf"(?:\\inf (?=\w>))?(?P<f>[fFJ]|\\ell )(?:{star}(?::?=\\inf (?P=f))?|(?<=\\inf \w))>-(?:\\infty |∞)"
    return match["f"] if (match := re.fullmatch(pattern, unit.source)) else None


def _argument(unit: Unit) -> str | None:
    """The one letter at which a formula takes values."""
    letters = set(re.findall(r"(?<=[\w ])\(([a-z])\)", unit.source))
    return letters.pop() if len(letters) == 1 else None


PARTS: dict[str, Callable[[Unit], str | None]] = {
    "": lambda unit: unit.source,
    "only": lambda unit: unit.subjects[0] if len(unit.subjects) == 1 else None,
    "first": _of_pair(0),
    "second": _of_pair(1),
    "bound": lambda unit: unit.source if unit.maths and ORDERS.issuperset(unit.maths.relations) else None,
    "stepped": _group(r"(.*(?:\\nabla |∇|\+1\}).*)"),
    "proximal": _group(r"(.*prox.*)"),
    "count": lambda unit: unit.source if unit.subjects[0] in COUNTING_LETTERS else None,
    "infimum": _bounded_below,
    "low": _group(r"\[([^,]+),[^,]+\]"),
    "high": _group(r"\[[^,]+,([^,]+)\]"),
    "endless": _group(r"([^_,]+)_\{?0\}?,\1_\{?1\}?,(?:\1_\{?2\}?,)?(?:\\l?dots |…)"),
    "listed": _group(r"([^_,]+)_\{?[01]\}?,(?:\1_\{?\d\}?,)+(?:\\l?dots |…)"),
    "ball": _group(r"(?:\\bar |\\overline |\\mathcal |\\mathbb )?\{?B\}?((?:_[^()]+)?\(.+\))"),
    "onward": _group(r"([knt](?:\\geq? |≥)[01])"),
    "placed": _group(r"(.+(?:\\in |∈)(?:\\mathcal )?\{?[CDKQSX]\}?)"),
    "function": _group(r"([^()=+-]+)\([^(),]+\):?=.+"),
    "counting": _group(r"([a-zN](?:(?:\\geq? |≥)\d|\\in \\mathbb \{?N.*))"),
    "round": _group(r"((?:\\bar )?B(?:\^\\circ )?(?:_[^()]+)?\(.+\))"),
    "summed": _group(r"(.*\\sum .*)"),
    "container": _group(r".+(?:\\in |∈)((?:\\mathcal )?\{?[CDKQSX]\}?)"),
    "shape": _group(r"(\w+(?:\\times |×)\w+)"),
    "space": _group(rf"({SPACE})"),
    "variable": _group(rf"({_SYMBOL})(?:\\mapsto |↦).+"),
    "image": _group(rf"{_SYMBOL}(?:\\mapsto |↦)(.+)"),
    "place": _group(r"[xt]=(-?\d+)"),
    "mean": _group(r"(\\mathbb \{?E\}?\[[^|^‖]+\]=.+)"),
    "projection": _group(r"(.+=(?:\\[Pp]i |[ΠπP])_.+)"),
    "argument": _argument,
    "compound": lambda unit: unit.source if re.search(r"[-+(/]|\\[dt]?frac", unit.source) else None,
    "averaged": _group(r"((?:\\bar |\\overline |\\mu ).*=.*\\sum .+)"),
    "interval": _group(r"([\[(].+,.+[\])])"),
    "minimizers": _group(r"(.*arg.*min.*)"),
    "normed": _group(r"((?:\\\||\\l?Vert |‖).+)"),
    "total": _group(rf"(.+(?::|\\colon )(?:{SPACE})(?:\\to |\\rightarrow |→)(?:{SPACE}))"),
    "expected": _group(r"(.*(?:\\mathbb \{?E|𝔼).*)"),
    "initial": _group(r"([^_=]+_\{?[01]\}?)"),
    "domain": _group(rf".+(?::|\\colon )({SPACE})(?:\\to |\\rightarrow |→).+"),
    "letter": _group(f"({_SYMBOL})"),
    "subgradient": _group(r"(.+(?:\\partial |∂).+)"),
    "assigned": _group(rf"({_NEXT}){_ARROW}.+"),
    "value": _group(rf"{_NEXT}{_ARROW}(.+)"),
    "goal": lambda unit: problem_of(unit)[0],
    "region": lambda unit: problem_of(unit)[1],
    "unconstrained": lambda unit: None if problem_of(unit)[1] else problem_of(unit)[0],
    **{part: _of_sequence(part) for part in ("term", "next", "index")},
}
