"""Proofs that one document gives for the statements of another, as students do for a teacher's."""

import re
from bisect import bisect_right
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from verify.reader import prose
from verify.reader.document import DocumentReader, layout_of
from verify.reader.entries import Entry, EntryReader
from verify.reader.expansion import Definitions
from verify.reader.headings import RESULT_KINDS
from verify.reader.passages import Layout, Passage, last_place, where
from verify.reader.references import Context, References
from verify.reader.sources import Access, File, Sources, decoded
from verify.reader.tokens import Fault, Token, Tokens, argument, spelling

_NAMES = "|".join([*RESULT_KINDS, "problem", "question", "solution", "answer", "task"])
_NUMBERED = re.compile(rf"\b(?:{_NAMES})[\s~.]*(\d+(?:\.\d+)*)", re.IGNORECASE)
_HEADING = re.compile(r"\s*(?:#+|\*\*|(?:\\noindent\s*)?\\(?:(?:sub)*section|paragraph|textbf)\*?\{)")
_MATHS = frozenset({"$", "\\(", "\\[", "\\begin", "=", "<", ">", "≤", "≥", "\\le", "\\ge", "\\leq", "\\geq"})


@dataclass(frozen=True)
class Posed:
    """A statement, without its proof."""

    entry: Entry
    passage: Passage
    context: Context
    lines: range  # that it and its proof stood on

    @property
    def id(self) -> str:
        return self.entry.lemma.id


@dataclass(frozen=True)
class Paper:
    """What a document lends to the proofs that answer it."""

    name: str
    definitions: Definitions | None
    posed: tuple[Posed, ...]
    references: References
    citable: Mapping[str, str]
    length: int  # in lines


@dataclass
class Answer:
    """A proof, with whatever tells which statement it is for."""

    sources: Sources
    start: Token
    proof: list[Token]
    statement: Tokens = ()
    title: str = ""
    label: str = ""
    number: str = ""  # as typed
    is_marked: bool = False  # as a proof
    fault: Fault | None = None
    proof_titles: list[tuple[str, Token]] = field(default_factory=list)

    @property
    def has_maths(self) -> bool:
        return any(token.text in _MATHS for token in self.proof)


class _Confined(Sources):
    """Obeys no comment, and includes nothing from outside one folder, whatever project that lies in."""

    def __init__(self, path: Path, folder: Path | None) -> None:
        super().__init__(File(str(path), decoded(path), (path.resolve(),)), Access(includes=False, comments=False))
        self._roots = [folder.resolve()] if folder else []


def read_paper(path: Path, library: Iterable[str]) -> tuple[Paper, Sources]:
    """Its proofs are dropped unread. Raises `Refused`."""
    sources = Sources(File(str(path), decoded(path), (path.resolve(),)), Access())
    reader = DocumentReader(sources, library)
    passages, spans = reader.layout.passages, []
    for passage in passages:
        end = max(last_place(each, passage.start)[0] for each in (passage.statement, passage.proof))
        if not sources.main.is_markdown:  # a comment may stand just before the \end
            end = max([end, *(token.line for token in (*passage.statement[-1:], *passage.proof[-1:]))])
        spans.append(range(passage.start.line, end + 1))
        passage.proof, passage.proof_titles, passage.proof_fault = [], [], None
    reader.layout.strays.clear()
    entries, references, posed = iter(reader.read().entries), References(reader.layout), []
    for passage, lines in zip(passages, spans, strict=True):
        context = references.context(passage, reader.comments.assumed(passage))
        if not reader.comments.says(passage, "skip"):
            place = sources.place(passage.start.line)
            entry = next(each for each in entries if each.lemma.source and each.lemma.source.line == place.line)
            posed.append(Posed(entry, passage, context, lines))
    length = sources.number(File("", ""), count=0)
    return Paper(
        sources.main.name, reader.layout.definitions, tuple(posed), references, reader.citable, length
    ), sources


def read_answers(path: Path, folder: Path | None, paper: Paper) -> tuple[list[Answer], Sources]:
    """With the paper's macros. Only files in `folder` can be included. Raises `Refused`."""
    sources = _Confined(path, folder)
    layout = layout_of(sources, paper.definitions)
    found = [_of_passage(each, sources, paper) for each in layout.passages]
    for stray in layout.strays:
        title = stray.title or sources.place(stray.start.line).written.split("$")[0] * sources.main.is_markdown
        answer = Answer(sources, stray.start, list(stray.statement), title=title, is_marked=True, fault=stray.fault)
        found.append(replace(answer, number=_number(title), proof_titles=[(stray.title, stray.start)]))
    found = sorted([*found, *_headings(layout, sources)], key=lambda each: where(each.start))
    found.insert(0, Answer(sources, Token("", 1, 1), []))
    starts = [where(each.start) for each in found[1:]]
    for token in layout.outside:
        if not (owner := found[bisect_right(starts, where(token))]).is_marked:
            owner.proof.append(token)
    return list(_joined(found)), sources


def _of_passage(passage: Passage, sources: Sources, paper: Paper) -> Answer:
    """Under a heading such as "Exercise 2" there may be the statement, a proof, or one after the other."""
    answer = Answer(sources, passage.start, list(passage.proof), passage.statement, passage.title, passage.label)
    answer.number, answer.fault = passage.number, passage.fault or passage.proof_fault
    answer.is_marked, answer.proof_titles = bool(passage.proof_titles), passage.proof_titles
    if not answer.is_marked:
        own = _visible(passage.statement)
        for stated in (_visible(each.passage.statement) for each in paper.posed):
            if stated and [each.text for each in own[: len(stated)]] == [each.text for each in stated]:
                end = where(own[len(stated) - 1])
                answer.statement = own[: len(stated)]
                answer.proof = [token for token in passage.statement if where(token) > end]
                return answer
        if sources.main.is_markdown or passage.kind == "exercise":
            answer.proof = list(passage.statement)
    return answer


def _visible(tokens: Tokens) -> list[Token]:
    """Without blanks and labels."""
    labels = [range(at, argument(tokens, at + 1)[1]) for at, token in enumerate(tokens) if token.text == "\\label"]
    hidden = {at for each in labels for at in each}
    return [token for at, token in enumerate(tokens) if not token.is_blank and at not in hidden]


def same_words(first: Tokens, second: Tokens) -> bool:
    return bool(first) and spelling(_visible(first)) == spelling(_visible(second))


def _number(title: str) -> str:
    return found[1] if (found := _NUMBERED.search(title)) else ""


def _headings(layout: Layout, sources: Sources) -> Iterator[Answer]:
    """Such as "Problem 2", in running text."""
    taken = {each.start.line for each in (*layout.passages, *layout.strays)}
    for line in sorted({token.line for token in layout.outside if not token.is_blank} - taken):
        written = sources.place(line).written
        if _HEADING.match(written) and (number := _number(written.split("$")[0])):
            yield Answer(sources, Token("", line, 1), [], number=number)


def _joined(answers: list[Answer]) -> Iterator[Answer]:
    """A nameless proof is for the heading or statement before it, if that has none."""
    before = answers[0]
    for each in answers[1:]:
        is_nameless = each.is_marked and not (each.statement or each.number or each.label or "ref" in each.title)
        if is_nameless and not before.is_marked and (before.number or before.statement):
            before = replace(each, statement=before.statement, number=before.number, label=before.label)
        else:
            yield before
            before = each
    yield before


def read_against(answer: Answer, posed: Posed, paper: Paper) -> Entry:
    """The paper's statement with the answer's proof. Nothing that the answer states takes part."""
    sources = answer.sources
    offset = sources.number(File(paper.name, "\n" * paper.length))  # blank, so that no excerpt shows the paper

    def moved(tokens: Tokens) -> list[Token]:
        return [token._replace(line=token.line + offset) for token in tokens]

    proof: Tokens = answer.proof
    if posed.context.assumptions:
        proof = paper.references.without_mentions(proof, posed.context)
    assumed: list[Tokens] = [moved(each) for each in posed.context.assumed]
    context = replace(posed.context, statement=moved(posed.context.statement), assumed=assumed, proof=proof)
    start = moved([posed.passage.start])[0]
    passage = replace(posed.passage, start=start, proof_fault=answer.fault, proof_titles=answer.proof_titles)
    own = [*prose.labels(proof), *prose.labels(answer.statement), answer.label, *context.labels]
    citable = ChainMap(dict.fromkeys(own, ""), dict(paper.citable))
    return EntryReader(passage, context, posed.id, sources, citable, []).entry()
