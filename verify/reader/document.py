"""A whole document: its results, the chains in its running text, and the displays that are left."""

import re
import time
from collections import ChainMap, Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from verify.reader import latex, prose, timing
from verify.reader.comments import Comments
from verify.reader.entries import Entry, EntryReader
from verify.reader.expansion import Definitions
from verify.reader.headings import RELATION_IN_TITLE
from verify.reader.notation import COMPARISONS, ORDERS
from verify.reader.passages import Layout, Passage, last_place, where
from verify.reader.references import Context, References
from verify.reader.sources import MARKDOWN_SUFFIXES, Access, File, Sources, decoded
from verify.reader.surroundings import Surroundings
from verify.reader.tokens import MAX_RESULTS, Fault, Refused, Token, Tokens, Unread, doubt

SUFFIXES = (".tex", *MARKDOWN_SUFFIXES)
MAX_CHAINS = 200  # that are tried in the running text of one document

_CONDITIONAL_TITLE = re.compile(r"^(for|if|when) |\b(assum\w+|case|under\b.*(\\\w*ref|[A-Z]\d))\b", re.IGNORECASE)
_DISPLAY = "display"


@dataclass
class Document:
    sources: Sources
    entries: list[Entry] = field(default_factory=list)
    chains: list[Entry] = field(default_factory=list)  # in running text: steps under a partial context, and no claim
    unchecked: list[Fault] = field(default_factory=list)


def read_document(path: Path, library: Iterable[str] = (), access: Access | None = None) -> Document:
    """`library` has the ids that a proof may cite. Raises `Refused`."""
    return DocumentReader(
        Sources(File(str(path), decoded(path), (path.resolve(),)), access or Access()), library
    ).read()


def read_file(path: Path, library: Iterable[str] = ()) -> list[Entry]:
    """Its results alone."""
    return read_document(path, library).entries


def read_text(text: str, file: str, library: Iterable[str] = ()) -> list[Entry]:
    """The file's suffix gives the format. No other file is read."""
    return DocumentReader(Sources(File(file, text), Access()), library).read().entries


def layout_of(sources: Sources, lent: Definitions | None = None) -> Layout:
    """Raises `Refused`."""
    with timing.for_document():
        if not sources.main.is_markdown:
            return latex.layout(sources, lent)
        from verify.reader import markdown  # a sixth of the reader's start-up

        return markdown.layout(sources, lent)


class DocumentReader:
    def __init__(self, sources: Sources, library: Iterable[str]) -> None:
        self.sources, self.document = sources, Document(sources)
        self.layout = layout = layout_of(sources)
        if len(layout.passages) > MAX_RESULTS:
            raise Refused(f"it has more than {MAX_RESULTS:,} results")
        with timing.for_document():
            self.displays = _displays(layout)
            self.comments = Comments(layout, list(self.displays), sources.errors)
        self.citable = {name: name for name in library}
        self._deadline = time.process_time() + timing.DOCUMENT_SECONDS

    def read(self) -> Document:
        self._results(
            sorted([*self.layout.passages, *map(_claimed, self.comments.checked)], key=lambda p: where(p.start))
        )
        for display, chains in self.displays.items():
            if display not in self.comments.checked and not self._is_skipped(display):
                self._chain(display, chains)
        self.document.unchecked += [each for each in self.sources.missed if each not in self.sources.errors]
        self.document.unchecked.sort(key=where)
        return self.document

    def _is_skipped(self, passage: Passage) -> bool:
        if is_skipped := self.comments.says(passage, "skip"):
            self.document.unchecked.append(doubt("a `verify: skip` comment leaves this out", passage.start))
        return is_skipped

    def _results(self, passages: Sequence[Passage]) -> None:
        if not passages:
            return
        ids = _ids(passages, self.sources)
        with timing.for_document():
            surroundings, references = Surroundings(self.layout), References(self.layout)
            for passage, name in zip(passages, ids, strict=True):
                self.citable |= dict.fromkeys(prose.labels(passage.proof), "")
                self.citable |= dict.fromkeys([name, *prose.labels(passage.statement)], name)

        def reader(passage: Passage, name: str, following: Token | None) -> EntryReader | None:
            context = references.context(passage, self.comments.assumed(passage))
            if self._is_skipped(passage):
                return None
            doubts = [*self.comments.doubts(passage), *context.doubts]
            if not self.comments.says(passage, "complete"):
                doubts += self._missed(passage) + surroundings.doubts(passage.start, following, context)
                if passage.is_nested:
                    message = "this result stands in a proof, and may share its hypotheses"
                    doubts.append(doubt(message, passage.start, fix="verify: complete"))
                if _CONDITIONAL_TITLE.search(context.title) or RELATION_IN_TITLE.search(context.title):
                    doubts.append(doubt("the title may state a hypothesis", passage.start, fix="verify: complete"))
            citable = ChainMap(dict.fromkeys(context.labels, ""), self.citable)
            return EntryReader(passage, context, name, self.sources, citable, doubts)

        starts: list[Token | None] = [*(passage.start for passage in passages[1:]), None]
        for passage, name, following in zip(passages, ids, starts, strict=True):
            try:
                with timing.for_result(passage.start, self._deadline):
                    found = reader(passage, name, following)
            except Unread as error:
                broken = replace(passage, fault=error.fault)
                found = EntryReader(broken, Context(()), name, self.sources, {}, [])
            if found:
                entry = found.entry(self._deadline)
                self.document.entries.append(replace(entry, unread=(*entry.unread, *self._stray(passage, following))))

    def _missed(self, passage: Passage) -> list[Fault]:
        end = max(last_place(passage.statement, passage.start), last_place(passage.proof, passage.start))
        return [each for each in self.sources.missed if where(each) <= end][-1:]

    def _stray(self, passage: Passage, following: Token | None) -> list[Fault]:
        starts = [each.start for each in self.layout.strays if not passage.proof and passage.kind != _DISPLAY]
        near = [at for at in starts if passage.start.line <= at.line and (not following or at.line <= following.line)]
        return [doubt("this proof may be of another result: name the result in its title", at) for at in near[:1]]

    def _chain(self, display: Passage, chains: list[list[str]]) -> None:
        """A lone equation is usually a definition, and is not tried."""
        if not any(len(signs) > 1 or ORDERS.intersection(signs) for signs in chains):
            fix = "verify: check" if any(chains) else ""
            message = "a lone equation may be a definition" if fix else "this display has no relation to check"
            self.document.unchecked.append(doubt(message, display.start, fix=fix))
            return
        if len(self.document.chains) >= MAX_CHAINS:
            message = f"only {MAX_CHAINS} chains in running text are tried"
            self.document.unchecked.append(doubt(message, display.start, fix="verify: check"))
            return
        assumed = [each.sentence for each in self.comments.assumed(display)]
        doubts = [doubt("no statement gives the hypotheses of this chain", display.start, fix="verify: check")]
        name = f"chain-{self.sources.place(display.start.line).line}"
        nothing = _spelt("Then $0 = 0$.", display.start)  # so that the comments are read as a statement's hypotheses
        context = Context(nothing, display.statement, assumed)
        reader = EntryReader(display, context, name, self.sources, self.citable, doubts, has_claim=False)
        entry = reader.entry(self._deadline)
        reading = entry.readings[0]
        if any(step.fault is None for step in reading.steps):
            self.document.chains.append(entry)
        else:
            fault = next((step.fault for step in reading.steps), reading.claim.fault)
            self.document.unchecked.append(fault or doubt("this display has no relation to check", display.start))


def _spelt(text: str, at: Token) -> list[Token]:
    return [at.spelt(character) for character in text]


def _comparisons(display: Tokens) -> list[list[str]]:
    chains = [item for item in prose.items(display) if isinstance(item, prose.Maths)]
    return [[sign for sign in chain.relations if sign in COMPARISONS] for chain in chains]


def _displays(layout: Layout) -> dict[Passage, list[list[str]]]:
    """Those in running text and in proofs of no known result, with their signs. Definitions of macros are none."""
    texts = [layout.outside, *(each.statement for each in layout.strays)]
    found = [Passage(_DISPLAY, each[0], each) for tokens in texts for each in prose.displays_in(tokens)]
    found.sort(key=lambda each: where(each.start))
    return {each: chains for each in found if (chains := _comparisons(each.statement))}


def _claimed(display: Passage) -> Passage:
    """A display that is to be checked claims all its relations. If there are several, they are its steps too."""
    written = display.statement
    display.label = "".join(prose.labels(written)[:1])
    display.proof = list(written) if sum(map(len, _comparisons(written))) > 1 else []
    display.statement = [*_spelt("Then ", display.start), *written]
    return display


def _ids(passages: Sequence[Passage], sources: Sources) -> list[str]:
    """The label, or the kind and number, as in lemma-2. A repeated id gains its line."""
    counts: Counter[str] = Counter()
    ids: dict[str, None] = {}
    for passage in passages:
        counts[passage.kind] += 1
        name = passage.label or f"{passage.kind}-{passage.number or counts[passage.kind]}"
        while name in ids:
            name += f"@{sources.place(passage.start.line).line}"
        ids[name] = None
    return list(ids)
