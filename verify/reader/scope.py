"""What each symbol means at one point of a result, and which reading is taken where there are several."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

from verify.reader.notation import INDEX_LETTERS, SPACE_LETTERS, VECTOR_LETTERS
from verify.reader.tokens import MAX_TERM_DEPTH, Fault, Token, Unread, doubt, unsupported
from verify.terms import REAL, IllTyped, Sort, Space, Term, build
from verify.terms.sorts import spaces_of

MAX_READINGS = 8
MAX_GUESSES = 300  # at the types of one formula's undeclared symbols

T = TypeVar("T")


class _Undeclared(Exception):
    def __init__(self, name: str, token: Token) -> None:
        self.name, self.token = name, token


@contextmanager
def typed_at(token: Token) -> Iterator[None]:
    try:
        yield
    except IllTyped as error:
        raise Unread(str(error), token) from None


def variable(name: str, sort: Sort) -> Term:
    is_starred_vector = name.endswith("*") and isinstance(sort, Space) and sort != REAL
    return build.variable(name[:-1] + "_star" if is_starred_vector else name, sort)


class Scope:
    def __init__(self, chosen: Mapping[str, int]) -> None:
        self.symbols: dict[str, Term] = {}
        self.spaces: dict[str, Space] = {}
        self.dimensions: dict[str, Token] = {}  # the d of ℝ^d
        self.linear: set[str] = set()  # the maps that are operators
        self.guessed: dict[Term, Token] = {}  # used, but not declared
        self.lost: dict[str, Fault] = {}  # first letters of the symbols that an unread sentence may declare
        self.used: set[str] = set()
        self.doubts: list[Fault] = []
        self.chosen = chosen
        self.ambiguities: dict[str, tuple[int, Fault]] = {}  # how many readings each has
        self._depths: dict[Term, int] = {}
        self._guesses = 0

    def declare(self, name: str, sort: Sort, at: Token) -> Term:
        known = self.symbols.get(name)
        if name in self.spaces:
            raise Unread(f"{name} is a space already", at)
        if known is not None and known.sort != sort:
            raise Unread(f"{name} is {known.sort} already, and cannot also be {sort}", at)
        symbol = self.symbols.setdefault(name, variable(name, sort))
        self.guessed.pop(symbol, None)
        return symbol

    def is_declared(self, name: str) -> bool:
        return name in self.symbols and self.symbols[name] not in self.guessed

    def lookup(self, name: str, at: Token) -> Term:
        """Only within `inferring`."""
        if name in self.symbols:
            self.used.add(name)
            return self.symbols[name]
        if name in self.spaces:
            raise Unread(f"{name} is a space, and has no value", at)
        if name.partition("_")[2] in INDEX_LETTERS:
            raise unsupported("sequences", at)
        self.require_not_lost(name)
        raise _Undeclared(name, at)

    def require_not_lost(self, name: str) -> None:
        """Guessing the type of what the author did declare could prove a statement that they never made."""
        if name not in self.symbols and (fault := self.lost.get(name[0])):
            raise Unread(fault.message, fault, unsupported=fault.unsupported)

    def lose(self, letters: Iterable[str], fault: Fault) -> None:
        self.lost = dict.fromkeys(letters, fault) | self.lost

    def space_named(self, name: str) -> Space | None:
        if name in SPACE_LETTERS and name not in self.symbols:
            self.spaces.setdefault(name, Space(name))
        return self.spaces.get(name)

    def vector_spaces(self) -> list[Space]:
        """Those in use, or else H."""
        sorts = [space for symbol in self.symbols.values() for space in spaces_of(symbol.sort)]
        return [space for space in dict.fromkeys([*sorts, *self.spaces.values()]) if space != REAL] or [Space("H")]

    def likely_spaces(self, name: str) -> list[Space]:
        """For a symbol that is not declared, the likeliest first."""
        known = self.symbols.get(name)
        first = [known.sort] if known is not None and isinstance(known.sort, Space) else []
        vectors = self.vector_spaces()
        return list(dict.fromkeys(first + ([*vectors, REAL] if name[0] in VECTOR_LETTERS else [REAL, *vectors])))

    def only_space(self, name: str, at: Token) -> Space:
        spaces = self.vector_spaces()
        if len(spaces) > 1:
            raise Unread(f"there are several spaces: declare which one {name} belongs to", at)
        return spaces[0]

    def inferring(self, read: Callable[[], T]) -> T:
        """Gives each undeclared symbol the first type under which the formula can be read."""
        self._guesses = 0
        return self._attempt(read)

    def _attempt(self, read: Callable[[], T]) -> T:
        try:
            return read()
        except _Undeclared as undeclared:
            name, token = undeclared.name, undeclared.token
        failures: list[Unread] = []
        for sort in self.likely_spaces(name):
            self._guesses += 1
            if self._guesses > MAX_GUESSES or len(self.guessed) > MAX_GUESSES // 5:
                break
            symbol = self.symbols[name] = variable(name, sort)
            self.guessed[symbol] = token
            try:
                return self._attempt(read)
            except Unread as failure:
                failures.append(failure)
                del self.symbols[name], self.guessed[symbol]
        if failures and all(each.fault == failures[0].fault for each in failures):
            raise failures[0]
        beyond = next((each for each in failures if each.fault.unsupported or each.fault in self.lost.values()), None)
        raise beyond or Unread(f"{name} is not declared, and its use does not show what it is", token)

    @contextmanager
    def binding(self, values: Mapping[str, Term | None]) -> Iterator[None]:
        """For the body of a function or quantifier. A name with no value is free to be declared there."""
        outer = {name: self.symbols.pop(name, None) for name in values}
        guessed = {each: self.guessed.pop(each) for each in outer.values() if each is not None and each in self.guessed}
        used = self.used & values.keys()
        self.symbols |= {name: value for name, value in values.items() if value is not None}
        try:
            yield
        finally:
            for name, symbol in outer.items():
                if (inner := self.symbols.pop(name, None)) is not None:
                    self.guessed.pop(inner, None)
                if symbol is not None:
                    self.symbols[name] = symbol
            self.guessed |= guessed
            self.used = (self.used - values.keys()) | used

    def choose(self, key: str, count: int, question: str, at: Token) -> int:
        """Which of `count` readings to take. The same words are read in the same way throughout a result."""
        if count > 1 and key not in self.ambiguities:
            if count * math.prod(each for each, _ in self.ambiguities.values()) > MAX_READINGS:
                raise Unread(f"{question}, and the result has more than {MAX_READINGS} readings", at)
            self.ambiguities[key] = count, doubt(question, at)
        return self.chosen.get(key, 0) % count

    def within_limits(self, term: Term, at: Token) -> Term:
        pending = [term]
        while pending:
            if unknown := [arg for arg in pending[-1].args if arg not in self._depths]:
                pending += unknown
            else:
                done = pending.pop()
                self._depths[done] = 1 + max((self._depths[arg] for arg in done.args), default=0)
        if self._depths[term] > MAX_TERM_DEPTH:
            raise Unread(f"with its definitions written out, this has more than {MAX_TERM_DEPTH} levels", at)
        return term

    def doubts_about(self, formulas: Iterable[Term]) -> list[Fault]:
        """The symbols of these formulas whose meaning is not all known."""
        free = frozenset().union(*(formula.free for formula in formulas))
        found = [doubt(f"{each.name} is not declared", at) for each, at in self.guessed.items() if each in free]
        return found + [
            doubt(f"{name} is a number and also the dimension of a space, and the two are not linked", at)
            for name, at in self.dimensions.items()
            if name in self.symbols and self.symbols[name].sort == REAL
        ]
