"""The results of a LaTeX file. Each is found on its own, so that an unbalanced one loses no other."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict

from verify.reader import directives
from verify.reader.expansion import Definitions, Expander
from verify.reader.headings import ASSUMPTION, PROOF, SECTIONS, Wrapper, Wrappers, kind_named
from verify.reader.notation import DISPLAYS
from verify.reader.passages import Layout, Passage
from verify.reader.preambles import frame_of
from verify.reader.prose import references
from verify.reader.sources import Sources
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
    unsupported,
)

_ASIDES = ("remark", "figure", "table", "center", "frame")
_RESTATABLE = ("restatable", "restatable*")
_NAMED = re.compile(r"\b(\w+)[\s~.]*((?:[A-Z]\.?)?\d+(?:\.\d+)*)")
_TURNING = re.compile(r"\b(?:prove|proof of|return to|turn to|back to)\b", re.IGNORECASE)

_Mark = tuple[str, str, int]  # \begin or \end, the environment, and the position after it


def layout(sources: Sources, lent: Definitions | None = None) -> Layout:
    frame = frame_of(sources.main, sources)
    frame.offset = sources.number(sources.main)
    expander = Expander(sources, lent)
    scanner = _Scanner(expander.wrappers)
    tokens, scanner.found.directives = directives.separated(expander.run(frame), sources.errors)
    scanner.split(tokens)
    scanner.found.definitions = expander.definitions
    return scanner.found


class _Scanner:
    def __init__(self, wrappers: Wrappers) -> None:
        self.found, self.wrappers = Layout(), wrappers
        self._unproved: Passage | None = None
        self._since = 0  # where the text after it starts
        self._labelled: dict[str, Passage] = {}  # the first result with each label
        self._numbered: defaultdict[tuple[str, str], list[Passage]] = defaultdict(list)  # by kind and number
        self._titled: defaultdict[str, list[Passage]] = defaultdict(list)
        self._restating: dict[str, Passage] = {}  # by the command that prints a result again
        self._followed: set[Passage | None] = set()  # by a proof
        self._open_proofs = 0  # that a result has interrupted
        self._proofs: list[tuple[Passage, Tokens, Passage | None]] = []  # each with its title, and what it follows

    def split(self, tokens: Tokens) -> None:
        found = {
            position: (token.text, *environment(tokens, position))
            for position, token in enumerate(tokens)
            if token.text in ("\\begin", "\\end")
        }
        marks = {at: mark for at, mark in found.items() if self._is_wrapper(mark[1])}
        extents = _Extents(tokens, marks)
        position = 0
        while position < len(tokens):
            command, name, after = marks.get(position, ("", "", position + 1))
            if name == "document":
                if command == "\\end":
                    break
                self.found.outside.clear()
            elif command == "\\begin":
                end, after_end, fault = extents.of(position)
                self._block(name, tokens[position], tokens[after:end], fault)
                self._open_proofs += name == PROOF and fault is not None and fault.unsupported
                self.found.outside.append(tokens[position].spelt(PARAGRAPH))
                after = after_end
            elif command and name == PROOF:
                self._open_proofs = max(0, self._open_proofs - 1)
            elif not command:
                after = self._outside(tokens, position)
            position = after
        for proof, title, latest in self._proofs:
            if owner := self._owner(title, latest):
                owner.proof += proof.statement
                owner.proof_titles.append((proof.title, proof.start))
                owner.proof_fault = owner.proof_fault or proof.fault
            else:
                self.found.strays.append(proof)

    def _is_wrapper(self, name: str) -> bool:
        return bool(self.wrappers.kind(name)) or name in ("document", *_RESTATABLE)

    def _outside(self, tokens: Tokens, position: int) -> int:
        """After a heading or another environment, a proof may be of something that was not recognised as a result."""
        token = tokens[position]
        self.found.outside.append(token)
        if token.text in self._restating:
            self._unproved, self._since = self._restating[token.text], len(self.found.outside)
        if token.text in SECTIONS:
            is_starred = text_at(tokens, position + 1) == "*"
            title, end = argument(tokens, option(tokens, position + 1 + is_starred)[1])
            self.found.sections.append((token, SECTIONS[token.text]))
            self.found.outside[-1:] = [token.spelt("."), *title, token.spelt("."), token.spelt(" ")]
            self._unproved = None
            if not is_starred:
                self.wrappers.step(token.text[1:])
            return end
        if token.text == "\\begin":
            name = environment(tokens, position)[0]
            heading = self.wrappers.declared[name].heading if name in self.wrappers.declared else name
            if name in self.wrappers.declared:
                self.wrappers.step(name)
            if heading.lower().rstrip("*") not in (*DISPLAYS, *_ASIDES):
                self._unproved = None
        self.wrappers.is_renumbered |= token.text == "\\appendix"
        return position + 1

    def _block(self, name: str, start: Token, body: Tokens, fault: Fault | None) -> None:
        title, position = option(body, 0)
        label = command = ""
        if name in _RESTATABLE:
            inner, position = argument(body, position)
            written, position = argument(body, position)
            name, command = spelling(inner), spelling(written)
        wrapper = self.wrappers.declared.get(name, Wrapper(name))
        if wrapper.arguments:
            title, position = argument(body, position)
        if wrapper.arguments > 1:
            written, position = argument(body, position)
            label = spelling(written) and wrapper.prefix + spelling(written)
        body = body[position:]
        kind = self.wrappers.kind(name)
        passage = Passage(kind, start, body, spelling(title), label or _own_label(body), fault=fault)
        if kind == PROOF:
            latest = None if self._turns_to_another() else self._unproved
            self._proofs.append((passage, title, latest))
            self._followed.add(latest)
            self._unproved = None
        elif kind:
            passage.printed, passage.is_nested = self.wrappers.step(name), self._open_proofs > 0
            if kind == ASSUMPTION:
                self.found.assumptions.append(passage)
                self._unproved = None
            else:
                self._add_result(passage)
                self._restating |= {f"\\{command}": passage} if command else {}
        else:
            self.found.outside += body
            self._unproved = None

    def _add_result(self, passage: Passage) -> None:
        self.found.passages.append(passage)
        self._unproved, self._since = passage, len(self.found.outside)
        if passage.label:
            self._labelled.setdefault(passage.label, passage)
        if passage.title:
            self._titled[passage.title.lower()].append(passage)
        for number in {passage.printed, passage.title}:
            self._numbered[passage.kind, number].append(passage)

    def _turns_to_another(self) -> bool:
        """Whether the text since the last result speaks of proving an earlier one that has no proof yet."""
        between = self.found.outside[self._since :] if self._unproved else []
        if not _TURNING.search(spelling(between)):
            return False
        cited = (self._labelled.get(reference.label) for reference in references(between))
        return any(each and each is not self._unproved and each not in self._followed for each in cited)

    def _owner(self, title: Tokens, latest: Passage | None) -> Passage | None:
        """A proof belongs to the result that its title refers to, or else to the one before it."""
        if labels := [reference.label for reference in references(title)]:
            return self._labelled.get(labels[0])
        if (named := _NAMED.search(spelling(title))) and (kind := kind_named(named[1])) not in ("", PROOF):
            found = self._numbered[kind, named[2]]
            return found[0] if len(found) == 1 else None
        subject = re.search(r"\bof\b(?: the)?(.*)", spelling(title).lower())
        if subject and (found := self._titled[subject[1].strip(" .")]):
            return found[0] if len(found) == 1 else None
        is_other = subject and latest and kind_named(subject[1]) not in ("", latest.kind)
        return None if is_other or (subject and re.search(r"\d", subject[1])) else latest


class _Extents:
    """How far each environment reaches, even where the marks do not balance."""

    def __init__(self, tokens: Tokens, marks: dict[int, _Mark]) -> None:
        self._tokens, self._marks, self._places = tokens, marks, list(marks)
        self._named: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        for place, (command, name, _) in marks.items():
            self._named[command, name].append(place)

    def of(self, start: int) -> tuple[int, int, Fault | None]:
        """Where a body ends, and where the text resumes. A result within a proof ends what is read of it."""
        tokens, marks, places, name = self._tokens, self._marks, self._places, self._marks[start][1]
        cause = "an environment is never closed"
        fault = doubt(f"\\begin{{{name}}} has no \\end{{{name}}}", tokens[start], cause=cause)
        if start == places[-1]:
            return len(tokens), len(tokens), fault
        end = places[bisect_right(places, start)]
        command, other, after = marks[end]
        if (command, other) == ("\\end", name):
            return end, after, None
        if command == "\\end" and other != "document":
            return end, after, doubt(f"\\begin{{{name}}} is closed by \\end{{{other}}}", tokens[end], cause=cause)
        openings, closings = self._named["\\begin", name], self._named["\\end", name]
        closed = bisect_right(closings, start)
        if len(closings) - closed > len(openings) - bisect_right(openings, start):
            closing = closings[closed]
            after_inner = marks[places[bisect_left(places, closing) - 1]][2]
            if other == PROOF != name and skip_blanks(tokens, after_inner) >= closing:
                return end, end, None  # it ends with its own proof
            fault = unsupported(f"a result within a {name}", tokens[end]).fault
        return end, end, fault


def _own_label(body: Tokens) -> str:
    """The first label that is not an equation's or an item's."""
    depth = 0
    for position, token in enumerate(body):
        depth += (token.text in ("\\begin", "\\[")) - (token.text in ("\\end", "\\]"))
        if token.text == "\\label" and depth == 0:
            return spelling(argument(body, position + 1)[0])
    return ""
