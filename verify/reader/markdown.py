"""The results of a Markdown file, with its includes and the macros of its front matter."""

import re
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

from verify.reader import directives
from verify.reader.expansion import Definitions, Expander
from verify.reader.headings import ASSUMPTION, OTHER_BLOCKS, PROOF, RESULT_KINDS, kind_named
from verify.reader.markup import END_OF_PROOF, HEADING, Markup, Start
from verify.reader.passages import Layout, Passage
from verify.reader.preambles import frame_of
from verify.reader.sources import File, Sources
from verify.reader.stream import Frame
from verify.reader.surroundings import STANDING
from verify.reader.tokens import PARAGRAPH, Token, inserted, spelling

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?=[\w#\"'-][^\n]*:)(.*?)\n(?:---|\.\.\.)[ \t]*(?=\n|\Z)", re.DOTALL)
_MACRO_TABLE = re.compile(r"^([ \t]*)(?:math|macros):[ \t]*\n((?:\1[ \t]+[^\n]*\n?)+)", re.MULTILINE)
_MACRO_ROW = re.compile(
    r"""^[ \t]*['"]?\\{0,2}([A-Za-z]+)['"]?:[ \t]*(?:\n\s*macro:[ \t]*)?(['"]?)(.+)\2[ \t]*$""", re.M
)
_HEADER_FILE = re.compile(r"(?:include-in-header|file|^[ \t]*-):?[ \t]+['\"]?([\w./-]+\.(?:tex|sty))\b", re.MULTILINE)
_INCLUDE = re.compile(r"\s*(?:\{\{<\s*include\s+(\S+)\s*>\}\}|(`{3,}|:{3,})\{include\}\s*(\S+))\s*")
_CODE_SPAN = re.compile(r"`[^`\n]*`")
_ANCHOR = re.compile(r"\{#([^\s{}]++)[^{}]*\}")
_TITLE_REFERENCE = re.compile(r"@([\w-]*\w)|`([^`]+)`|\(#([^()]+)\)")
_OF = re.compile(r"^[\s:(]*(?:of|von|du|de)\s", re.IGNORECASE)
_MATHS = ("$", "\\(", "\\[", "\\begin")
_GOING_ON = ("then", "moreover", "furthermore", "hence", "therefore", "show", "prove")


def layout(sources: Sources, lent: Definitions | None = None) -> Layout:
    headers: list[tuple[File, str]] = []
    markup = Markup(_spliced(sources.main, sources, headers), sources.access.comments)
    expander = Expander(sources, lent)
    for file, header in headers:
        _define(header, file, expander)
    tokens = expander.run(Frame(sources.main, markup.tokens()[::-1], 0, is_numbered=True))
    splitter = _Splitter(markup)
    tokens, splitter.found.directives = directives.separated(tokens, sources.errors)
    splitter.split(tokens)
    splitter.found.definitions = expander.definitions
    return splitter.found


def _spliced(file: File, sources: Sources, headers: list[tuple[File, str]]) -> list[str]:
    """Its lines, with those of each included file in place, and without front matter."""
    # Within code, <!-- opens no comment.
    lines = _CODE_SPAN.sub(lambda code: code[0].replace("<!--", "    "), file.text).split("\n")
    if front := _FRONT_MATTER.match(file.text):
        headers.append((file, front[1]))
        lines[: front[0].count("\n") + 1] = [""] * (front[0].count("\n") + 1)
    found: list[str] = []
    done, is_hidden = 0, False
    for number, line in enumerate(lines):
        if (include := _INCLUDE.fullmatch(line)) and not is_hidden:
            at = Token("", number + 1 + sources.number(file, done + 1, number + 1 - done), 1)
            found += [*lines[done:number], ""]
            done = number + 1
            if include[2] and "".join(lines[done : done + 1]).strip() == include[2]:
                lines[done] = ""
            other = sources.include(include[1] or include[3], ".md", file, at, folders=[Path(file.name).parent])
            found += _spliced(other, sources, headers) if other else []
        if "<!--" in line or "-->" in line:
            is_hidden = line.rfind("<!--") > line.rfind("-->")
    sources.number(file, done + 1)
    return found + lines[done:]


def _define(header: str, file: File, expander: Expander) -> None:
    """From front matter: LaTeX definitions, files of them, and tables of macros."""
    sources = expander.sources
    for name in _HEADER_FILE.findall(header):
        if other := sources.include(name, ".tex", file, Token("", 1, 1), optional=True):
            expander.run(frame_of(other, sources, "preamble"))
    for _, table in _MACRO_TABLE.findall(header):
        for name, quote, body in _MACRO_ROW.findall(table):
            body = body.replace("\\\\", "\\") if quote == '"' else body
            count = max(re.findall(r"#(\d)", body), default="0")
            expander.define_from(f"\\newcommand{{\\{name}}}[{count}]{{{body}}}")
    expander.define_from(_MACRO_TABLE.sub("", header))


class _Splitter:
    def __init__(self, markup: Markup) -> None:
        self.markup, self.found = markup, Layout()
        self._by_line: defaultdict[int, list[Token]] = defaultdict(list)
        self._latest: Passage | None = None
        self._interrupted: int | None = None  # the line at which a proof stopped with no mark of its end
        self._counts: Counter[str] = Counter()
        self._labelled: dict[str, Passage] = {}  # the latest result with each label
        self._numbered: dict[tuple[str, str], Passage] = {}  # and with each kind and number

    def split(self, tokens: list[Token]) -> None:
        markup, line = self.markup, 0
        for token in tokens:  # what a macro gives stays behind its arguments, and an included file at its \input
            line = max(line, token.line - 1) if token.line <= len(markup.lines) else line
            self._by_line[line].append(token)
        for first, end in pairwise([*sorted({0, *markup.starts, *markup.ends}), len(markup.lines)]):
            start = markup.starts.get(first)
            heading = HEADING.fullmatch(start.heading) if start else None
            name = heading["name"].lower() if heading else ""
            kind = kind_named(name)
            at = Token(kind, first + 1, start.column if start else 1)
            if start and heading and kind:
                rest = self._block(at, start, heading, end)
            else:
                rest = [at.spelt(name)] * (name in OTHER_BLOCKS) + self._tokens(first, end)
                if start and name not in ("remark", "note"):
                    self._latest = None  # a proof after this is not known to be of the result before it
                if start and start.depth and not name:
                    self.found.sections.append((at, start.depth))
            self.found.outside += [at.spelt(PARAGRAPH), *rest]

    def _tokens(self, first: int, end: int) -> list[Token]:
        return [token for number in range(first, end) for token in self._by_line.get(number, ())]

    def _block(self, at: Token, start: Start, heading: re.Match[str], end: int) -> list[Token]:
        """Returns the text that follows it."""
        markup, kind, first = self.markup, at.text, at.line - 1
        if kind == PROOF:
            last = next((n + 1 for n in range(first, end) if END_OF_PROOF.search(markup.lines[n])), end)
            if owner := self._owner(heading["title"]):
                owner.proof += self._tokens(first, last)
                owner.proof_titles.append((heading["title"], at))
            else:
                self.found.strays.append(Passage(kind, at, self._tokens(first, last)))
            is_over = end in markup.ends or END_OF_PROOF.search(markup.lines[last - 1])
            self._latest, self._interrupted = None, None if is_over else end
            return self._tokens(last, end)
        body = self._listed(first, end)
        following = HEADING.fullmatch(markup.starts[end].heading) if end in markup.starts else None
        if start.is_closed or end in markup.ends:
            cut = len(body)
        elif kind == ASSUMPTION:
            cut = _end_of_assumption(body)
        else:
            cut = len(body) if following and kind_named(following["name"]) == PROOF else _end_of_statement(body)
        anchor = _ANCHOR.search(heading["title"])
        title = _ANCHOR.sub("", heading["title"]).lstrip(")").strip(" .:*_-–—")
        title = title[1:-1] if title.startswith("(") and title.endswith(")") else title
        passage = Passage(kind, at, body[:cut], title, anchor[1] if anchor else start.label, heading["number"] or "")
        passage.is_nested = kind == "claim" and self._interrupted == first
        if start.is_closed and not passage.number:
            self._counts[kind] += 1
            passage.printed = str(self._counts[kind])
        if kind in RESULT_KINDS:
            self.found.passages.append(passage)
            self._labelled[passage.label] = self._numbered[kind, passage.number or passage.printed] = passage
        else:
            self.found.assumptions.append(passage)
        self._latest = passage if kind in RESULT_KINDS else None
        return body[cut:]

    def _listed(self, first: int, end: int) -> list[Token]:
        """With its lists as LaTeX has them."""
        markup, found = self.markup, self._tokens(first, first + 1)
        opened: list[tuple[int, str]] = []

        def close() -> None:
            end = next((at + 1 for at in reversed(range(len(found))) if not found[at].is_blank), 0)
            found[end:end] = inserted(f"\\end{{{opened.pop()[1]}}}", found[end - 1])

        for number in range(first + 1, end):
            line, at = markup.lines[number], Token("", number + 1, 1)
            indent, mark = markup.bullets.get(number, (len(line) - len(line.lstrip()), ""))
            is_apart = bool(line.strip()) and not markup.lines[number - 1].strip()
            while opened and (indent < opened[-1][0] if mark else is_apart and indent <= opened[-1][0]):
                close()
            if mark and (not opened or indent > opened[-1][0]):
                opened.append((indent, "enumerate" if mark[0].isdigit() else "itemize"))
                found += inserted(f"\\begin{{{opened[-1][1]}}}", at)
            found += inserted("\\item " if mark else "", at) + self._by_line.get(number, [])
        while opened:
            close()
        return found

    def _owner(self, title: str) -> Passage | None:
        """The result that "Proof of Lemma 2" names, or else the one before."""
        if reference := _TITLE_REFERENCE.search(title):
            return self._labelled.get(reference[reference.lastindex or 0])
        if (named := HEADING.fullmatch(_OF.sub("", title))) and named["number"]:
            return self._numbered.get((kind_named(named["name"]), named["number"]))
        return self._latest


def _end_of_statement(body: list[Token]) -> int:
    """Markdown does not mark it. Paragraphs of plain prose after the one that concludes are left outside."""
    last = max((at for at, token in enumerate(body) if token.text in _MATHS), default=len(body))
    breaks = [at for at in range(last, len(body)) if body[at].text == PARAGRAPH]
    end, opening, first_word = len(body), "", ""  # of the text from a break on
    for following, at in pairwise([len(body), *reversed(breaks)]):
        paragraph = spelling(body[at:following])
        words = re.findall(r"\w+", paragraph.lower())
        if not STANDING.isdisjoint(words):
            break
        opening, first_word = paragraph or opening, words[0] if words else first_word
        if not (opening[:1].islower() or opening.startswith("\\item") or first_word in _GOING_ON):
            end = at
    return end


def _end_of_assumption(body: list[Token]) -> int:
    """At the first paragraph that starts a new sentence."""
    has_begun = False
    for at, (token, following) in enumerate(pairwise(body)):
        if has_begun and token.text == PARAGRAPH and following.text.isupper():
            return at
        has_begun |= token.text.isalnum()
    return len(body)
