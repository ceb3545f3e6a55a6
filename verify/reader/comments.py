"""What each `verify:` comment applies to."""

from collections import defaultdict
from collections.abc import Sequence

from verify.reader.directives import WITH_SENTENCE, Directive
from verify.reader.passages import Layout, Passage, last_place, where
from verify.reader.tokens import Fault, doubt

_END = (10**12, 0)


class Comments:
    """`displays` are those in running text. `errors` gains the comments that apply to nothing."""

    def __init__(self, layout: Layout, displays: Sequence[Passage], errors: list[Fault]) -> None:
        self._layout = layout
        self._own: defaultdict[Passage, list[Directive]] = defaultdict(list)
        self._lasting = [(each, self._end_of_section(each)) for each in layout.directives if each.lasts]
        self.checked: list[Passage] = []
        for directive in (each for each in layout.directives if each.name == "check"):
            target = self._target(directive, [*layout.passages, *displays], errors)
            if target in displays and target not in self.checked:
                self.checked += filter(None, [target])
        for directive in (each for each in layout.directives if each.name != "check" and not each.lasts):
            candidates = [*layout.passages, *(displays if directive.name == "skip" else self.checked)]
            if target := self._target(directive, candidates, errors if directive.name else []):
                self._own[target].append(directive)

    def _target(self, directive: Directive, candidates: Sequence[Passage], errors: list[Fault]) -> Passage | None:
        """The one that it stands in, or else the next."""
        place = where(directive.token)
        for each in candidates:
            is_in_proof = each.proof and where(each.proof[0]) <= place < last_place(each.proof, each.start)
            if is_in_proof or where(each.start) <= place < last_place(each.statement, each.start):
                return each
        later = [each for each in candidates if where(each.start) > place]
        if not later:
            wanted = "display" if directive.name == "check" else "result"
            message = f"no {wanted} follows this `verify: {directive.name}`"
            errors.append(doubt(message, directive.token, cause="a `verify:` comment applies to nothing"))
        return min(later, key=lambda each: where(each.start), default=None)

    def _end_of_section(self, directive: Directive) -> tuple[int, int]:
        """Subsections are part of it. Before the first heading, it is the whole document."""
        place, sections = where(directive.token), self._layout.sections
        depth = next((depth for at, depth in reversed(sections) if where(at) < place), -1)
        return next((where(at) for at, other in sections if where(at) > place and other <= depth), _END)

    def _of(self, passage: Passage) -> list[Directive]:
        end = last_place(passage.statement, passage.start)
        lasting = [each for each, stop in self._lasting if where(each.token) < end and where(passage.start) < stop]
        return lasting + self._own.get(passage, [])

    def assumed(self, passage: Passage) -> list[Directive]:
        return [each for each in self._of(passage) if each.name in WITH_SENTENCE]

    def says(self, passage: Passage, name: str) -> bool:
        return any(each.name.removesuffix("-all") == name for each in self._of(passage))

    def doubts(self, passage: Passage) -> list[Fault]:
        """A mistyped comment may have been meant for any later result of its section."""
        end, start = last_place(passage.statement, passage.start), where(passage.start)
        mistyped = [each for each in self._layout.directives if not each.name]
        near = [each for each in mistyped if where(each.token) < end and start < self._end_of_section(each)]
        near += [each for each in self._own.get(passage, []) if not each.name]
        return [doubt("this `verify:` comment is not understood", each.token) for each in near[-1:]]
