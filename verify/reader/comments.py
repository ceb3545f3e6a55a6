"""What each `verify:` comment applies to."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate

from verify.reader.directives import WITH_SENTENCE, Directive
from verify.reader.passages import Layout, Passage, last_place, where
from verify.reader.tokens import Fault, doubt

_END = (10**12, 0)


class _Targets:
    """Finds the passage that a comment stands in, or else the next."""

    def __init__(self, passages: Sequence[Passage], comments: Sequence[tuple[int, int]]) -> None:
        self._ordered = sorted(passages, key=_start)
        self._holders: dict[tuple[int, int], Passage] = {}
        for passage in passages:
            proof = [(where(token), last_place(passage.proof, passage.start)) for token in passage.proof[:1]]
            for start, end in ((_start(passage), _end(passage)), *proof):
                for place in comments[bisect_left(comments, start) : bisect_left(comments, end)]:
                    self._holders.setdefault(place, passage)

    def of(self, directive: Directive, errors: list[Fault]) -> Passage | None:
        place = where(directive.token)
        following = bisect_right(self._ordered, place, key=_start)
        found = self._holders.get(place) or next(iter(self._ordered[following : following + 1]), None)
        if found is None and directive.name:
            wanted = "display" if directive.name == "check" else "result"
            message = f"no {wanted} follows this `verify: {directive.name}`"
            errors.append(doubt(message, directive.token, cause="a `verify:` comment applies to nothing"))
        return found


class Comments:
    """`displays` are those in running text. `errors` gains the comments that apply to nothing."""

    def __init__(self, layout: Layout, displays: Sequence[Passage], errors: list[Fault]) -> None:
        self._sections = layout.sections
        self._applied: defaultdict[Passage, list[Directive]] = defaultdict(list)
        self._mistyped: dict[Passage, Directive] = {}
        for directive, passage in self._lasting(layout.directives, [*layout.passages, *displays]):
            if directive.name:
                self._applied[passage].append(directive)
            else:  # it may have been meant for any later result of its section
                self._mistyped[passage] = directive

        places = sorted(where(each.token) for each in layout.directives)
        anything, is_display = _Targets([*layout.passages, *displays], places), set(displays).__contains__
        asked = [anything.of(each, errors) for each in layout.directives if each.name == "check"]
        self.checked = dict.fromkeys(each for each in asked if each and is_display(each)).keys()
        results = _Targets([*layout.passages, *self.checked], places)
        for directive in (each for each in layout.directives if each.name != "check" and not each.lasts):
            if target := (anything if directive.name == "skip" else results).of(directive, errors):
                self._applied[target].append(directive)
                if not directive.name:
                    self._mistyped[target] = directive

    def _lasting(self, directives: Sequence[Directive], passages: list[Passage]) -> Iterator[tuple[Directive, Passage]]:
        """Each comment that may last to the end of its section, with each passage that it reaches."""
        passages.sort(key=_start)
        ends = list(accumulate(map(_end, passages), max))
        for directive in (each for each in directives if each.lasts or not each.name):
            place = where(directive.token)
            stop = bisect_left(passages, self._end_of_section(place), key=_start)
            yield from ((directive, each) for each in passages[bisect_right(ends, place) : stop] if place < _end(each))

    def _end_of_section(self, place: tuple[int, int]) -> tuple[int, int]:
        """Subsections are part of it. Before the first heading, it is the whole document."""
        sections = self._sections
        count = bisect_left(sections, place, key=lambda section: where(section[0]))
        later = (sections[at] for at in range(count, len(sections)) if count)
        return next((where(at) for at, depth in later if where(at) > place and depth <= sections[count - 1][1]), _END)

    def assumed(self, passage: Passage) -> list[Directive]:
        return [each for each in self._applied[passage] if each.name in WITH_SENTENCE]

    def says(self, passage: Passage, name: str) -> bool:
        return any(each.name.removesuffix("-all") == name for each in self._applied[passage])

    def doubts(self, passage: Passage) -> list[Fault]:
        mistyped = self._mistyped.get(passage)
        return [doubt("this `verify:` comment is not understood", mistyped.token)] if mistyped else []


def _start(passage: Passage) -> tuple[int, int]:
    return where(passage.start)


def _end(passage: Passage) -> tuple[int, int]:
    """Of its statement."""
    return last_place(passage.statement, passage.start)
