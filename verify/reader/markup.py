"""The markup of Markdown, Quarto and MyST. It is overwritten with spaces, so that every token keeps its place."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from markdown_it import MarkdownIt

from verify.reader import directives
from verify.reader.headings import ASSUMPTION, KINDS, OTHER_BLOCKS, PROOF, SHORT_KINDS, kind_named
from verify.reader.tokens import Token, inserted, tokenize

MAX_PROOF_LINES = 300  # before a heading such as "Case 2" that belongs to the proof
MAX_INDENTATION = 40  # spaces, quotation marks and bullets before a line's text. More of them open nothing.

_ONLY_NUMBERED = ("condition", "hypothesis")  # without a number these are plain English, as "demonstration" is
_NUMBER = r"(?:[A-Z]\.?)?\d+(?:\.\d+)*[a-z]?|[A-Z]\b"
_NAMES = [each for each in KINDS if each not in (*_ONLY_NUMBERED, "demonstration")]
_NAME = "|".join([*_NAMES, *OTHER_BLOCKS, "théorème", "démonstration"])
_NAME += rf"|(?:{'|'.join(_ONLY_NUMBERED)})(?=\s+[A-Z]?\d)"
HEADING = re.compile(
    rf"[\s*_]*(?:[\d.]+\s+)?(?P<name>(?i:{_NAME}))(?![^\W_])[\s*_]*(?:\((?=[A-Z]\d+\)))?"
    rf"(?P<number>{_NUMBER})?(?P<title>.*)",
    re.DOTALL,
)
_LEAD_IN = re.compile(
    rf"\s*(?P<mark>\*{{1,3}}|_{{1,3}})(?P<inside>(?i:{_NAME})(?![^\W_]).{{0,200}}?)(?P=mark)"
    r"(?P<title>\s*\((?:[^()]|\([^()]*\))*\))?(?:\s*[.:](?P=mark)?)?"
)
_PLAIN_PROOF = re.compile(r"\s*proof\s*[.:]", re.IGNORECASE)
END_OF_PROOF = re.compile(r"[∎□■◻]|\bQ\.?E\.?D\b|\$\s*\\(?:blacksquare|square|Box|qed)\s*\$")
_WITHIN_PROOF = re.compile(r"(?:(?:sub|base )?case|step \d|inducti(?:on|ve) (?:step|hypothesis))\b(?! stud)", re.I)
_TAGGED = re.compile(r"\s*(?:\*\*\(?|\()([AH]\d+)\b(?:\)?[.:]?(?: [^*$]{1,60})?\*\*[.:]?|\)(?=\s+[A-Z$]))")
_TOO_DEEP = re.compile(rf"^((?:[ \t>]|[-+*][ \t]|\d+[.)][ \t]){{{MAX_INDENTATION}}})[ \t]*+\S.*", re.MULTILINE)
_OTHER_SPACE = re.compile(r"[^\S \t\n]")  # such as a no-break space, after which # would open no heading
_QUOTE = re.compile(r"\s*(?:>\s?)+")
_BULLET = re.compile(r"(\s*)([-+*]|\d+[.)])\s")
_COMMENT = re.compile(r"<!--(.*?)(?:-->|\Z)", re.DOTALL)
_DISPLAY_EDGE = re.compile(r"\$\$|\\[][](?<!\\\\[][])|\\(?:begin|end)\{(?:align|equation|gather|multline)\*?\}")
_FENCE = re.compile(r"\s*(?P<mark>`{3,}|~{3,}|:{3,})\s*(?P<info>[^\n]*)")
_MYST = re.compile(r"\{(?:prf:)?([a-z][\w-]*)\}\s*(.*)")
_OPTION = re.compile(r"\s*:([\w-]+):(?:\s+(.*)|$)")
_CODE = re.compile(r"code.*|.*include|raw|eval-rst|python|r|julia|ojs|bash|dot|mermaid|tikz|bibliography|toctree")
_LABEL_AFTER = re.compile(r"\$\$[ \t]*(?:\{#([^\s{}]+)\}|\(([\w:.-]+)\)\s*$)")
_REFERENCE = re.compile(
    r"(?:\{(?:eq|ref|numref|prf:ref)\}|:(?:eqref|numref|ref):)`(?:[^`<]*<)?([^`<>]+)>?`"
    r"|\[?(?<![\w\\])@((?i:thm|lem|cor|prp|exr|eq|def|asm|ass\w*|sec|alg)-[\w-]*\w)\]?|\[[^][$]*\]\(#([^()\s]+)\)"
)
_UNSEEN = re.compile(
    r"^\s*:(?:eqlabel|label|begin_tab|end_tab):.*|^\s*\([\w:.-]+\)=\s*$|!\[[^][]*\]\([^()]*\)|&nbsp;"
    r"|</?(?:details|summary|div|span|br|center|blockquote|em|strong)\b[^<>$]*>"
)
_ROLE = re.compile(r"\{math\}`([^`]*)`|\$`([^`]*)`\$")
_MARK = "\ufffc"  # stands for the tokens that are inserted at its place


@dataclass
class Start:
    """A heading, a lead-in, a wrapper's first line or a rule."""

    heading: str = ""
    column: int = 1
    depth: int = 0  # of a heading
    label: str = ""
    is_closed: bool = False  # the markup shows where it ends


@dataclass
class _Wrapper:
    mark: str
    line: int
    is_maths: bool = False
    is_code: bool = False


@dataclass
class Markup:
    """Lines count from 0 here."""

    lines: list[str]
    with_directives: bool
    starts: dict[int, Start] = field(default_factory=dict)
    ends: set[int] = field(default_factory=set)  # the first line after a block
    bullets: dict[int, tuple[int, str]] = field(default_factory=dict)  # each one's indent and mark
    _inserted: dict[tuple[int, int], list[Token]] = field(default_factory=dict)

    def tokens(self) -> list[Token]:
        self._wrappers()
        self._blocks()
        offsets = list(accumulate((len(line) + 1 for line in self.lines), initial=0))
        self.lines = _COMMENT.sub(lambda comment: self._comment(comment, offsets), "\n".join(self.lines)).split("\n")
        self.starts = {number: start for number, start in self.starts.items() if self.lines[number].strip()}
        self.lines = [_UNSEEN.sub(lambda match: " " * len(match[0]), line) for line in self.lines]
        self._lead_ins()
        for number in range(len(self.lines)):
            self._inline(number)
        found = tokenize("\n".join(self.lines), comments=False)
        return [new for token in found for new in self._inserted.get((token.line, token.column), (token,))]

    def _wrappers(self) -> None:
        """Fenced divs and directives, which may nest."""
        lines = self.lines
        opened: list[_Wrapper] = []
        starts: list[int] = []  # so far, with those of headings and lead-ins
        for number, line in enumerate(lines):
            top = opened[-1] if opened else None
            if not (fence := _FENCE.fullmatch(line.rstrip())) or (fence["mark"][0] == "`" and "```" in fence["info"]):
                lines[number] = "" if top and top.is_code else line
            elif top and not fence["info"] and fence["mark"].startswith(":::" if top.mark[0] == ":" else top.mark):
                opened.pop()
                lines[number] = "$$" if top.is_maths else ""
                first = bisect_left(starts, top.line)
                if first < len(starts):
                    self.ends.add(number)
                if first + 1 < len(starts):
                    self._take_title(top.line, starts[first + 1])
            elif top and top.is_code:
                lines[number] = ""
            else:
                opened.append(self._opened(number, fence["mark"], fence["info"].strip(": ")))
            if number in self.starts or _is_start(lines[number]):
                starts.append(number)

    def _opened(self, number: int, mark: str, info: str) -> _Wrapper:
        myst = _MYST.fullmatch(info)
        if info == "math" or (myst and myst[1] == "math"):
            label = self._options(number).get("label", "") if myst else ""
            self.lines[number] = "$$" + (label and f"\\label{{{label}}}") + (f" {myst[2]}" if myst else "")
            return _Wrapper(mark, number, is_maths=True)
        if mark[0] != ":" and (not myst or _CODE.fullmatch(myst[1])):
            self.lines[number] = "\\code"
            return _Wrapper(mark, number, is_code=True)
        if myst:
            options = self._options(number)
            label, title = options.get("label") or options.get("name", ""), myst[2]
            names = [myst[1], *re.findall(r"\w+", options.get("class", ""))]
        else:
            named = re.search(r"""\b(?:name|title)=(?:"([^"]*)"|'([^']*)')""", info)
            title, rest = (named[1] or named[2] or "", info.replace(named[0], "")) if named else ("", info)
            label = "".join(re.findall(r"#([^\s{}]+)", rest)[:1])
            names = [*re.findall(r"(?:^|\.)(?:callout-)?(\w+)", rest), label.split("-")[0]]
        kinds = [KINDS.get(name.lower()) or SHORT_KINDS.get(name, "") for name in names]
        kind = next(filter(None, kinds), "") or next((each for each in names if each in ("definition", "example")), "")
        heading = title if HEADING.fullmatch(title) and kind in ("", _kind(title)) else kind and f"{kind}: {title}"
        self.lines[number] = "." if heading else ""
        if heading:
            self.starts[number] = Start(heading, label=label, is_closed=True)
        return _Wrapper(mark, number)

    def _options(self, number: int) -> dict[str, str]:
        found = {}
        for at in range(number + 1, len(self.lines)):
            if not (option := _OPTION.match(self.lines[at])):
                break
            found[option[1]], self.lines[at] = (option[2] or "").strip(), " \\relax"
        return found

    def _take_title(self, opening: int, first: int) -> None:
        """A heading or lead-in that comes first in a result's wrapper is its title."""
        start = self.starts.get(opening)
        if start is None or first in self.starts or "".join(self.lines[opening + 1 : first]).strip():
            return
        line = self.lines[first]
        lead = _LEAD_IN.match(line)
        title = lead["inside"] + (lead["title"] or "") if lead else line.strip("# ")
        if _kind(title) == _kind(start.heading):
            start.heading = title
        elif not lead and _kind(title) != PROOF:
            start.heading += title
        else:
            return
        self.lines[first] = _blanked(line, lead) if lead else ""

    def _blocks(self) -> None:
        """The headings and rules. Code within a list or quotation is blanked out."""
        lines = self.lines
        # Past its own limit on nesting, the parser would drop the rest of the document.
        parser = MarkdownIt("commonmark", {"maxNesting": 8 * MAX_INDENTATION}).disable(["code", "inline", "html_block"])
        blocks = parser.parse(_TOO_DEEP.sub(r"\1text", _OTHER_SPACE.sub(" ", "\n".join(lines))))
        for block, following in pairwise([*blocks, *blocks[-1:]]):
            first, end = block.map or (0, 0)
            if block.type == "heading_open" and not _DISPLAY_EDGE.search(following.content):
                if block.markup[0] == "#" and _WITHIN_PROOF.match(following.content) and self._is_in_proof(first):
                    lines[first] = lines[first].replace("#", " ").rstrip(" .:") + "."
                elif block.markup[0] == "#" or (end - first == 2 and len(lines[end - 1].strip()) > 1):
                    self.starts[first] = Start(following.content, depth=int(block.tag[1]))
                    lines[first:end] = ["."] + [""] * (end - first - 1)
            elif block.type == "hr":
                self.starts[first], lines[first] = Start(), "."
            elif block.type == "fence" and block.info.strip() == "math":
                for edge in (first, end - 1):
                    lines[edge] = re.sub(r"[`~]{3,}.*", "$$", lines[edge])
            elif block.type == "fence":
                lines[first:end] = ["\\code"] + [""] * (end - first - 1)

    def _is_in_proof(self, number: int) -> bool:
        for at in reversed(range(max(0, number - MAX_PROOF_LINES), number)):
            if at + 1 in self.ends or END_OF_PROOF.search(self.lines[at]):
                return False
            if at in self.starts:
                return _kind(self.starts[at].heading) == PROOF
            if _PLAIN_PROOF.match(self.lines[at]):
                return True
            if lead := _LEAD_IN.match(self.lines[at]):
                return _kind(lead["inside"]) == PROOF
        return False

    def _comment(self, comment: re.Match[str], offsets: list[int]) -> str:
        blank = re.sub(r"[^\n]", " ", comment[0])
        if not self.with_directives or "verify" not in comment[1].lower():
            return blank
        line = bisect_right(offsets, comment.start())
        column = comment.start() - offsets[line - 1] + 1
        if not (said := directives.marked(comment[1], line, column + len("<!--"))):
            return blank
        self._inserted[line, column] = said
        return _MARK + blank[1:]

    def _lead_ins(self) -> None:
        """Blanks them out with quotation marks and bullets. One in a quotation or a bullet ends with it."""
        in_display = is_quoted = False
        indent: int | None = None  # of the bullet that holds the latest lead-in
        is_in_quotation = False
        for number, line in enumerate(self.lines):
            if not in_display:
                is_quoted = bool(_QUOTE.match(line))
                if is_in_quotation and not is_quoted and not line.strip():
                    self.ends.add(number)
                    is_in_quotation = False
            line = _blanked(line, _QUOTE.match(line)) if is_quoted else line
            in_display &= bool(line.strip()) and number not in self.starts
            indent = None if number in self.starts else indent
            if not in_display:
                is_in_formula = "".join(self.lines[max(0, number - 1) : number]).count("$") % 2 == 1
                if bullet := None if is_in_formula else _BULLET.match(line):
                    self.bullets[number], line = (len(bullet[1]), bullet[2]), _blanked(line, bullet)
                    if indent is not None and len(bullet[1]) <= indent:
                        self.ends.add(number)
                        indent = None
                if lead := _LEAD_IN.match(line) or _PLAIN_PROOF.match(line) or _TAGGED.match(line):
                    self.starts[number] = Start(_heading(lead), len(line) - len(line.lstrip()) + 1)
                    indent, is_in_quotation = len(bullet[1]) if bullet else None, is_quoted
                    line = " " * (lead.end() - 1) + "." + line[lead.end() :]
            in_display ^= len(_DISPLAY_EDGE.findall(line)) % 2 == 1
            self.lines[number] = line

    def _inline(self, number: int) -> None:
        """Writes roles, labels and references as LaTeX has them."""

        def marked(match: re.Match[str], text: str) -> str:
            at = Token("", number + 1, match.start() + 1)
            self._inserted[at.line, at.column] = inserted(text, at)
            return _MARK.ljust(len(match[0]))

        line = self.lines[number]
        line = _ROLE.sub(lambda match: f"${match[1]}$".rjust(len(match[0])) if match[1] else f"$ {match[2]} $", line)
        line = _LABEL_AFTER.sub(lambda match: marked(match, f"\\label{{{match[1] or match[2]}}}$$"), line)
        self.lines[number] = _REFERENCE.sub(
            lambda match: marked(match, f"\\ref{{{match[match.lastindex or 0]}}}"), line
        )


def _heading(lead: re.Match[str]) -> str:
    if lead.re is _LEAD_IN:
        return lead["inside"] + (lead["title"] or "")
    return f"{ASSUMPTION} {lead[1]}" if lead.re is _TAGGED else PROOF


def _kind(heading: str) -> str:
    return kind_named(found["name"]) if (found := HEADING.fullmatch(heading)) else ""


def _is_start(line: str) -> bool:
    return line.lstrip().startswith("#") or bool(_LEAD_IN.match(line))


def _blanked(line: str, prefix: re.Match[str] | None) -> str:
    return " " * prefix.end() + line[prefix.end() :] if prefix else line
