"""The results of a Markdown file. Markup is overwritten with spaces, so that every token keeps its place."""

import re
from collections import defaultdict
from itertools import pairwise

from markdown_it import MarkdownIt

from verify.reader.passages import Layout, Passage
from verify.reader.tokens import PARAGRAPH, Fault, Token, tokenize
from verify.reader.wording import CONCLUDING, DIRECTIVE, OTHER_BLOCKS, RESULT_KINDS, STANDING

_NAME = "|".join([*RESULT_KINDS, "proof", *OTHER_BLOCKS])
_NUMBER = r"(?:[A-Z]\.?)?\d+(?:\.\d+)*[a-z]?|[A-Z]\b"
_HEADING = re.compile(
    rf"[\s*_]*(?:[\d.]+\s+)?(?P<name>(?i:{_NAME}))(?![^\W_])\s*(?P<number>{_NUMBER})?(?P<title>.*)", re.DOTALL
)
_LEAD_IN = re.compile(
    rf"\s*(?P<mark>\*{{1,3}}|_{{1,3}})(?P<inside>(?i:{_NAME})(?![^\W_]).{{0,200}}?)(?P=mark)"
    r"(?P<title>\s*\((?:[^()]|\([^()]*\))*\))?(?:\s*[.:](?P=mark)?)?"
)
_PLAIN_PROOF = re.compile(r"\s*proof\s*[.:]", re.IGNORECASE)
_QUOTE = re.compile(r"\s*(?:>\s?)+")
_BULLET = re.compile(r"\s*(?:[-+*]|\d+[.)])\s")
_COMMENT = re.compile(r"<!--(.*?)(?:-->|\Z)", re.DOTALL)
_END_OF_PROOF = re.compile(r"[∎□■◻]|\bQ\.?E\.?D\b|\$\s*\\(?:blacksquare|square|Box|qed)\s*\$")
_DISPLAY_EDGE = re.compile(r"\$\$|\\[][](?<!\\\\[][])|\\(?:begin|end)\{(?:align|equation|gather|multline)\*?\}")
_ANCHOR = re.compile(r"\{#([^\s{}]+)\}")
_MATHS = ("$", "\\(", "\\[", "\\begin")


def layout(text: str) -> Layout:
    found = Layout()
    lines = text.split("\n")
    starts = _blocks(text, lines)
    lines = _without_comments("\n".join(lines), found).split("\n")
    starts = {number: heading for number, heading in starts.items() if lines[number].strip()}
    columns = _lead_ins(lines, starts)
    by_line = defaultdict(list)
    for token in tokenize("\n".join(lines), comments=False):
        by_line[token.line - 1].append(token)

    latest = None
    for first, end in pairwise([*sorted({0, *starts}), len(lines)]):
        heading = _HEADING.fullmatch(starts.get(first, ""))
        name = heading["name"].lower() if heading else ""
        if name == "proof":
            last = next((n + 1 for n in range(first, end) if _END_OF_PROOF.search(lines[n])), end)
            body = [token for number in range(first, last) for token in by_line[number]]
            if heading and (owner := _owner(heading["title"], latest, found.passages)):
                owner.proof += body
            else:
                found.strays.append(Token(name, first + 1, columns.get(first, 1)))
            first, latest = last, None
        body = [token for number in range(first, end) for token in by_line[number]]
        if heading and name in RESULT_KINDS:
            is_proved_next = starts.get(end, "").lstrip("*_ ").lower().startswith("proof")
            cut = len(body) if is_proved_next else _end_of_statement(body)
            anchor = _ANCHOR.search(heading["title"])
            title = _ANCHOR.sub("", heading["title"]).strip(" .:*_-–—")
            title = title[1:-1] if title.startswith("(") and title.endswith(")") else title
            start = Token(name, first + 1, columns.get(first, 1))
            latest = Passage(name, start, body[:cut], title, anchor[1] if anchor else "", heading["number"] or "")
            found.passages.append(latest)
            body = body[cut:]
        elif name in OTHER_BLOCKS:
            body.insert(0, Token(name, first + 1, 1))
        if first in starts and name not in (*RESULT_KINDS, "remark", "note"):
            latest = None  # a proof after this is not known to be of the result before it
        found.outside += [Token(PARAGRAPH, first + 1, 1), *body]
    return found


def _blocks(text: str, lines: list[str]) -> dict[int, str]:
    """The headings and rules, by line. Code is blanked out, and a `math` fence becomes a display."""
    starts = {}
    blocks = MarkdownIt("commonmark").disable(["code", "inline", "html_block"]).parse(text)
    for block, following in pairwise([*blocks, *blocks[-1:]]):
        first, end = block.map or (0, 0)
        if block.type == "heading_open" and not _DISPLAY_EDGE.search(following.content):
            if block.markup[0] == "#" or (end - first == 2 and len(lines[end - 1].strip()) > 1):
                starts[first] = following.content
                lines[first:end] = ["."] + [""] * (end - first - 1)
        elif block.type == "hr":
            starts[first], lines[first] = "", "."
        elif block.type == "fence" and block.info.strip() == "math":
            lines[first] = "$$"
            if block.markup in lines[end - 1]:
                lines[end - 1] = "$$"
        elif block.type == "fence":
            # A directive such as {admonition} holds prose, which may state hypotheses.
            body = lines[first + 1 : end] if block.info.startswith("{") else [""] * (end - first - 1)
            lines[first:end] = ["\\code", *body]
    return starts


def _without_comments(text: str, found: Layout) -> str:
    def blank(comment: re.Match[str]) -> str:
        if DIRECTIVE.match(comment[1].strip()):
            found.doubts.append(Fault("a `verify:` comment is not read", text.count("\n", 0, comment.start()) + 1, 1))
        return re.sub(r"[^\n]", " ", comment[0])

    return _COMMENT.sub(blank, text)


def _lead_ins(lines: list[str], starts: dict[int, str]) -> dict[int, int]:
    """Adds them to `starts`, blanks them out with quotation marks and bullets, and gives their columns."""
    columns = {}
    in_display = is_quoted = False
    for number, line in enumerate(lines):
        if not in_display:
            is_quoted = bool(_QUOTE.match(line))
        line = _blanked(line, _QUOTE.match(line)) if is_quoted else line
        in_display &= bool(line.strip()) and number not in starts
        if not in_display:
            if "".join(lines[max(0, number - 1) : number]).count("$") % 2 == 0:
                line = _blanked(line, _BULLET.match(line))
            if lead := _LEAD_IN.match(line) or _PLAIN_PROOF.match(line):
                starts[number] = lead["inside"] + (lead["title"] or "") if lead.re is _LEAD_IN else "proof"
                columns[number] = len(line) - len(line.lstrip()) + 1
                line = " " * (lead.end() - 1) + "." + line[lead.end() :]
        in_display ^= len(_DISPLAY_EDGE.findall(line)) % 2 == 1
        lines[number] = line
    return columns


def _blanked(line: str, prefix: re.Match[str] | None) -> str:
    return " " * prefix.end() + line[prefix.end() :] if prefix else line


def _owner(title: str, latest: Passage | None, passages: list[Passage]) -> Passage | None:
    """The result that "Proof of Lemma 2" names, or else the one before."""
    if (named := _HEADING.fullmatch(re.sub(r"^\s*of\s", "", title))) and named["number"]:
        wanted = named["name"].lower(), named["number"]
        return next((each for each in reversed(passages) if (each.kind, each.number) == wanted), None)
    return latest


def _end_of_statement(body: list[Token]) -> int:
    """Markdown does not mark it. Paragraphs of plain prose after the one that concludes are left outside."""
    last = max((at for at, token in enumerate(body) if token.text in _MATHS), default=len(body))
    for at in range(last, len(body)):
        if body[at].text == PARAGRAPH:
            rest = "".join(token.text for token in body[at:])
            words = re.findall(r"\w+", rest.lower())
            goes_on = rest.lstrip()[:1].islower() or not CONCLUDING.isdisjoint(words[:1])
            if not goes_on and STANDING.isdisjoint(words):
                return at
    return len(body)
