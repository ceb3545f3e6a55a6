"""A whole file, as lemmas with what is known of how well each was read."""

import itertools
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from verify.reader import latex, markdown, prose
from verify.reader.passages import Part, Passage
from verify.reader.proof import ProofReader
from verify.reader.scope import Scope
from verify.reader.statement import read_statement
from verify.reader.surroundings import Surroundings, symbols_of
from verify.reader.tokens import MAX_FILE_BYTES, MAX_RESULTS, Fault, Refused, Token, doubt
from verify.reader.wording import CONDITIONAL_TITLE
from verify.terms import Hypothesis, Lemma, Source, build

SUFFIXES = (".tex", ".md")


@dataclass(frozen=True)
class Reading:
    """The lemma has a step for each part of `steps` that has no fault. If the claim has one, it claims only truth."""

    lemma: Lemma
    claim: Part
    steps: tuple[Part, ...]


@dataclass(frozen=True)
class Entry:
    """One result. It has several readings, with the same parts, when something in it is ambiguous."""

    readings: tuple[Reading, ...]
    ambiguities: tuple[Fault, ...]
    unread: tuple[Fault, ...]  # in the statement, or a proof that could not be placed
    lines: Sequence[str]  # of the whole file

    @property
    def lemma(self) -> Lemma:
        return self.readings[0].lemma


def read_file(path: Path, library: Iterable[str] = ()) -> list[Entry]:
    """`library` has the ids that a proof may cite. Raises `Refused`."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise Refused(f"it is larger than the limit of {MAX_FILE_BYTES:,} bytes")
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise Refused("it is not UTF-8 text: save it as UTF-8") from None
    except OSError as error:
        raise Refused(error.strerror or str(error)) from None
    if "\0" in text:
        raise Refused("it is not UTF-8 text: save it as UTF-8")
    return read_text(text, str(path), library)


def read_text(text: str, file: str, library: Iterable[str] = ()) -> list[Entry]:
    """The file's suffix gives the format."""
    layout = (markdown if file.lower().endswith(".md") else latex).layout(text)
    if not layout.passages:
        return []
    if len(layout.passages) > MAX_RESULTS:
        raise Refused(f"it has more than {MAX_RESULTS:,} results")
    surroundings, lines = Surroundings(layout.outside), text.split("\n")
    ids = _ids(layout.passages)
    citable = {name: name for name in library}
    for passage, name in zip(layout.passages, ids, strict=True):
        citable |= dict.fromkeys(prose.labels(passage.proof), "")
        citable |= dict.fromkeys([name, *prose.labels(passage.statement)], name)
    entries = []
    starts: list[Token | None] = [*(passage.start for passage in layout.passages[1:]), None]
    for passage, name, following in zip(layout.passages, ids, starts, strict=True):
        last_line = max(token.line for token in (passage.start, *passage.statement[-1:], *passage.proof[-1:]))
        doubts = [each for each in layout.doubts if each.line <= last_line][-1:]
        doubts += surroundings.doubts(passage.start, following, symbols_of(list(prose.items(passage.statement))))
        if CONDITIONAL_TITLE.search(passage.title):
            doubts.append(doubt("the title may state a hypothesis", passage.start))
        entry = _Result(passage, name, file, citable, doubts).entry(lines)
        end = following.line if following else len(lines)
        strays = [at for at in layout.strays if passage.start.line <= at.line <= end and not passage.proof]
        notes = [doubt("this proof may be of another result: name the result in its title", at) for at in strays[:1]]
        entries.append(replace(entry, unread=(*entry.unread, *notes)))
    return entries


def _ids(passages: Sequence[Passage]) -> list[str]:
    """The label, or the kind and number, as in lemma-2. A repeated id gains its line."""
    counts: Counter[str] = Counter()
    ids: dict[str, None] = {}
    for passage in passages:
        counts[passage.kind] += 1
        name = passage.label or f"{passage.kind}-{passage.number or counts[passage.kind]}"
        while name in ids:
            name += f"@{passage.start.line}"
        ids[name] = None
    return list(ids)


@dataclass
class _Result:
    passage: Passage
    id: str
    file: str
    citable: Mapping[str, str]
    doubts: list[Fault]

    def entry(self, lines: Sequence[str]) -> Entry:
        scope = Scope({})
        try:
            first, unread = self._reading(scope)
            choices = itertools.product(*(range(count) for count, _ in scope.ambiguities.values()))
            others = [
                self._reading(Scope(dict(zip(scope.ambiguities, each, strict=True))))[0] for each in list(choices)[1:]
            ]
        except RecursionError:
            return Entry((self._broken(doubt("this result is nested too deeply", self.passage.start)),), (), (), lines)
        ambiguities = tuple(fault for _, fault in scope.ambiguities.values())
        if any(len(other.steps) != len(first.steps) for other in others):
            return Entry((self._broken(ambiguities[0]),), (), (), lines)
        return Entry(tuple(dict.fromkeys([first, *others])), ambiguities, unread, lines)

    def _source(self, at: Token | Part) -> Source:
        return Source(self.file, at.line, at.column)

    def _broken(self, fault: Fault) -> Reading:
        start = self.passage.start
        lemma = Lemma(self.id, (), build.TRUE, title=self.passage.title, source=self._source(start))
        return Reading(lemma, Part(start.line, start.column, fault=fault), ())

    def _reading(self, scope: Scope) -> tuple[Reading, tuple[Fault, ...]]:
        passage = self.passage
        if passage.fault:
            return self._broken(passage.fault), ()
        statement = read_statement(passage.statement, passage.start, scope)
        claim = build.TRUE if statement.claim is None else statement.claim
        undeclared = scope.doubts_about([*statement.formulas, claim])
        proof = ProofReader(scope, statement.formulas, self.citable, on_event=statement.is_likely)
        proof.read(passage.proof)

        shared = [*statement.unread, *self.doubts, *proof.outside]
        parts = [_under(each.part, [*shared, *statement.step_doubts]) for each in proof.steps]
        if fault := passage.proof_fault:
            parts.append(Part(fault.line, fault.column, fault=fault))
        steps = tuple(replace(each.step, source=self._source(each.part)) for each in proof.steps if each.step)
        hypotheses = tuple(Hypothesis(formula, self._source(at)) for formula, at in statement.hypotheses)
        is_read = statement.claim is not None
        reasons = tuple(reason for reason in proof.reasons if reason.text != self.id)
        source = self._source(passage.start)
        lemma = Lemma(self.id, hypotheses, claim, steps, reasons, passage.title, source, standard=is_read)
        part = Part(statement.at.line, statement.at.column, fault=statement.fault, doubts=tuple(undeclared))
        return Reading(lemma, _under(part, shared), tuple(parts)), tuple(dict.fromkeys(statement.unread))


def _under(part: Part, doubts: list[Fault]) -> Part:
    return replace(part, doubts=tuple(dict.fromkeys([*doubts, *part.doubts])))
