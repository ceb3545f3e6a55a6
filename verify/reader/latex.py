"""The results of a LaTeX file. Each is found on its own, so that an unbalanced one loses no other."""

import re
from bisect import bisect_right

from verify.reader.notation import DISPLAYS
from verify.reader.passages import Layout, Passage
from verify.reader.prose import references
from verify.reader.tokens import (
    PARAGRAPH,
    Fault,
    Token,
    Tokens,
    argument,
    doubt,
    environment,
    option,
    skip_blanks,
    spelling,
    text_at,
    tokenize,
)
from verify.reader.wording import DIRECTIVE, RESULT_KINDS, SHORT_KINDS

_VERBATIM = re.compile(
    r"(?<!\\)%[^\n]*|(?P<hidden>\\verb\*?([^\sA-Za-z*])[^\n]*?\2"
    r"|\\begin\{(verbatim\*?|Verbatim|lstlisting|minted|comment)\}.*?(?:\\end\{\3\}|\Z))",
    re.DOTALL,
)
# How many arguments follow the name that is defined.
_DEFINERS = {
    **dict.fromkeys(["newcommand", "renewcommand", "providecommand", "DeclareRobustCommand", "DeclareMathOperator"], 1),
    **dict.fromkeys(["DeclarePairedDelimiter", "NewDocumentCommand", "RenewDocumentCommand"], 2),
    **dict.fromkeys(["newenvironment", "renewenvironment"], 2),
}
_PRIMITIVE_DEFINERS = ("\\def", "\\gdef", "\\edef", "\\xdef")
_INCLUDES = ("\\input", "\\include", "\\subfile", "\\import")
_HEADINGS = ("\\chapter", "\\section", "\\subsection", "\\subsubsection", "\\paragraph")
_ASIDES = ("remark", "figure", "table", "center", "frame")
_NOT_CONDITIONALS = ("\\iff", "\\ifthenelse")


def layout(text: str) -> Layout:
    text = _VERBATIM.sub(lambda match: re.sub(r"[^\n]", " ", match[0]) if match["hidden"] else match[0], text)
    scanner = _Scanner()
    scanner.split(scanner.without_definitions(tokenize(text, comments=True)))
    return scanner.found


class _Scanner:
    def __init__(self) -> None:
        self.found = Layout()
        self.kinds = {kind: kind for kind in RESULT_KINDS} | SHORT_KINDS
        self.macros: set[str] = set()

    def without_definitions(self, written: Tokens) -> list[Token]:
        """And without comments or text that is switched off. Each use of a macro is marked."""
        for token in written:
            if token.text[0] == "%" and DIRECTIVE.match(token.text.lstrip("% \t")):
                self.found.doubts.append(doubt("a `verify:` comment is not read", token))
        tokens = [token for token in written if token.text[0] != "%"]
        kept, position = [], 0
        while position < len(tokens):
            token = tokens[position]
            end = self._definition(tokens, position) if token.text[0] == "\\" else None
            if end is None:
                kept.append(token._replace(is_macro=True) if token.text in self.macros else token)
            position = end or position + 1
        return kept

    def _definition(self, tokens: Tokens, position: int) -> int | None:
        """The position after it, if one starts here."""
        command = tokens[position].text
        after = position + 1 + (text_at(tokens, position + 1) == "*")
        if command == "\\iffalse":
            return _after_false_branch(tokens, position)
        if command in _INCLUDES:
            self.found.doubts.append(doubt(f"{command} is not followed, and may bring hypotheses", tokens[position]))
            return argument(tokens, after)[1]
        if command == "\\newtheorem":
            name, end = argument(tokens, after)
            heading, end = argument(tokens, option(tokens, end)[1])
            kinds = [word for word in re.findall(r"[a-z]+", spelling(heading).lower()) if word in RESULT_KINDS]
            if kinds:
                self.kinds[spelling(name).lower()] = kinds[0]
            elif not any(token.text[0] == "\\" for token in heading) and spelling(name).lower() in SHORT_KINDS:
                self.kinds.pop(spelling(name).lower(), None)
            return option(tokens, end)[1]
        if command[1:] not in _DEFINERS and command not in (*_PRIMITIVE_DEFINERS, "\\let"):
            return None
        name, end = argument(tokens, after)
        if spelling(name).startswith("\\"):
            self.macros.add(spelling(name))
        if command == "\\let":
            end = skip_blanks(tokens, end)
            return argument(tokens, end + (text_at(tokens, end) == "="))[1]
        while command in _PRIMITIVE_DEFINERS and text_at(tokens, end) not in ("{", "", PARAGRAPH):
            end += 1
        end = option(tokens, option(tokens, end)[1])[1]
        for _ in range(_DEFINERS.get(command[1:], 1)):
            end = argument(tokens, end)[1]
        return end

    def split(self, tokens: Tokens) -> None:
        marks = {
            position: (token.text, *environment(tokens, position))
            for position, token in enumerate(tokens)
            if token.text in ("\\begin", "\\end")
        }
        marks = {at: mark for at, mark in marks.items() if self._kind(mark[1]) or mark[1] in ("proof", "document")}
        places = list(marks)
        position, unproved = 0, None
        while position < len(tokens):
            command, name, after = marks.get(position, ("", "", position + 1))
            if name == "document":
                if command == "\\end":
                    break
                self.found.outside.clear()
            elif command == "\\begin":
                end, after_end, fault = _extent(tokens, position, marks, places[bisect_right(places, position) :])
                title, start = option(tokens, after)
                if name != "proof":
                    unproved = self._result(name, tokens[position], title, tokens[start:end], fault)
                else:
                    self._proof(self._owner(title, unproved), tokens[position], tokens[start:end], fault)
                    unproved = None
                self.found.outside.append(tokens[position].spelt(PARAGRAPH))
                after = after_end
            elif not command:
                self.found.outside.append(tokens[position])
                unproved = None if _parts_from_proof(tokens, position) else unproved
            position = after

    def _kind(self, name: str) -> str | None:
        return self.kinds.get(name.lower().rstrip("*"))

    def _result(self, name: str, start: Token, title: Tokens, body: Tokens, fault: Fault | None) -> Passage:
        passage = Passage(self._kind(name) or name, start, body, spelling(title), _own_label(body), fault=fault)
        self.found.passages.append(passage)
        return passage

    def _owner(self, title: Tokens, latest: Passage | None) -> Passage | None:
        """A proof belongs to the result that its title refers to, or else to the one before it."""
        if labels := [reference.label for reference in references(title)]:
            return next((each for each in self.found.passages if each.label == labels[0]), None)
        return None if re.search(r"\bof\b.*\d", spelling(title)) else latest

    def _proof(self, owner: Passage | None, start: Token, body: Tokens, fault: Fault | None) -> None:
        if owner is None:
            self.found.strays.append(start)
        else:
            owner.proof += body
            owner.proof_fault = owner.proof_fault or fault


def _parts_from_proof(tokens: Tokens, position: int) -> bool:
    """After a heading or another environment, a proof may be of something that was not recognised as a result."""
    token = tokens[position]
    if token.text == "\\begin":
        return environment(tokens, position)[0].rstrip("*") not in (*DISPLAYS, *_ASIDES)
    return token.text in _HEADINGS


def _extent(
    tokens: Tokens, start: int, marks: dict[int, tuple[str, str, int]], later: list[int]
) -> tuple[int, int, Fault | None]:
    """Where an environment's body ends, and where the text resumes. A result within a proof ends what is read of it."""
    name = marks[start][1]
    fault = doubt(f"\\begin{{{name}}} has no \\end{{{name}}}", tokens[start])
    if not later:
        return len(tokens), len(tokens), fault
    command, other, after = marks[later[0]]
    if (command, other) == ("\\end", name):
        return later[0], after, None
    if command == "\\end" and other != "document":
        return later[0], after, doubt(f"\\begin{{{name}}} is closed by \\end{{{other}}}", tokens[later[0]])
    ends = [marks[at][0] == "\\end" for at in later if marks[at][1] == name]
    if name == "proof" and 2 * sum(ends) > len(ends):
        inner = tokens[later[0]]
        fault = Fault("not supported: a result within a proof", inner.line, inner.column, unsupported=True)
    return later[0], later[0], fault


def _own_label(body: Tokens) -> str:
    """The first label that is not an equation's."""
    depth = 0
    for position, token in enumerate(body):
        depth += (token.text in ("\\begin", "\\[")) - (token.text in ("\\end", "\\]"))
        if token.text == "\\label" and depth == 0:
            return spelling(argument(body, position + 1)[0])
    return ""


def _after_false_branch(tokens: Tokens, start: int) -> int:
    depth = 0
    for position in range(start, len(tokens)):
        command = tokens[position].text
        depth += (command.startswith("\\if") and command not in _NOT_CONDITIONALS) - (command == "\\fi")
        if depth == 0 or (depth == 1 and command == "\\else"):
            return position + 1
    return len(tokens)
