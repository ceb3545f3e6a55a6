"""What each symbol means at one point of a result, and which reading is taken where there are several."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TypeVar

from verify import properties
from verify.reader import domains, spans
from verify.reader.notation import (
    APPLIED_LETTERS,
    FUNCTION_LETTERS,
    INDEX_LETTERS,
    LETTER_VARIANTS,
    SPACE_LETTERS,
    VECTOR_LETTERS,
)
from verify.reader.templates import Template
from verify.reader.tokens import MAX_TERM_DEPTH, MAX_TERM_SIZE, Fault, Token, Unread, doubt, unsupported
from verify.reader.usage import Usage
from verify.terms import OUTCOMES, REAL, Family, IllTyped, Map, Op, Operator, Sort, Space, Subset, Term, build
from verify.terms.sorts import spaces_of

MAX_READINGS = 8
MAX_GUESSES = 300  # at the types of one formula's undeclared symbols

UNDECLARED = "a symbol is not declared"
_ATTAINING = (properties.minimizer.name, properties.strongly_convex.name, properties.polyak_lojasiewicz.name)

T = TypeVar("T")


class _Undeclared(Exception):
    def __init__(self, name: str, token: Token, sorts: Sequence[Sort] = ()) -> None:
        self.name, self.token, self.sorts = name, token, sorts


@contextmanager
def typed_at(token: Token) -> Iterator[None]:
    try:
        yield
    except IllTyped as error:
        raise Unread(str(error), token) from None


def variable(name: str, sort: Sort) -> Term:
    is_starred_vector = name.endswith("*") and isinstance(sort, Space) and sort != REAL
    return build.variable(name[:-1] + "_star" if is_starred_vector else name, sort)


def written_name(symbol: Term) -> str:
    return symbol.name.rstrip("_").replace("_star", "*")


def is_random(symbol: Term) -> bool:
    return isinstance(symbol.sort, Map | Family) and symbol.sort.domain == OUTCOMES


def value_sort(symbol: Term) -> Sort:
    """Of a sequence's terms, and of a random variable's values."""
    sort = (symbol(0) if build.is_sequence(symbol) else symbol).sort
    return sort.codomain if isinstance(sort, Map) and sort.domain == OUTCOMES else sort


class Scope:
    def __init__(self, chosen: Mapping[str, int]) -> None:
        self.symbols: dict[str, Term] = {}
        self.spaces: dict[str, Space] = {}
        self.dimensions: dict[str, Token] = {}  # the d of ℝ^d
        self.linear: set[str] = set()  # the maps that are operators
        self.guessed: dict[Term, Token] = {}  # used, but not declared
        self.lost: dict[str, Fault] = {}  # first letters of the symbols that an unread sentence may declare
        self.usage = Usage()
        self.measures: dict[str, Term] = {}  # a random point with each law
        self.filtration: dict[str, Token] = {}  # its letter, and where it is first used
        self.domains: dict[Term, domains.Domain] = {}  # of the functions that are not defined everywhere
        self.minima: dict[Term, Token] = {}  # the functions whose infimum is written as a minimum
        self.spans: dict[Term, tuple[Term, Term, Token]] = {}  # the first and last index of each finite list
        self.templates: dict[str, Template] = {}
        self.guesses_functions = False
        self.used: set[str] = set()
        self.doubts: list[Fault] = []
        self.chosen = chosen
        self.ambiguities: dict[str, tuple[int, Fault]] = {}  # how many readings each has
        self._depths: dict[Term, int] = {}
        self._sizes: dict[Term, int] = {}
        self._guesses = 0
        self._variants: dict[str, Token] = {}
        self._sequences: dict[Term, Token] = {}

    def declare(self, name: str, sort: Sort, at: Token) -> Term:
        name = self.usage.key(name)
        known = self.symbols.get(name)
        if name in self.measures:
            raise Unread(f"{name} is a measure already", at)
        if name in self.spaces:
            raise Unread(f"{name} is a space already", at)
        if known is not None and value_sort(known) != sort:
            raise Unread(f"{name.rstrip('_')} is {value_sort(known)} already, and cannot also be {sort}", at)
        symbol = self.symbols.setdefault(name, self._variable(name, sort, at))
        self.guessed.pop(symbol, None)
        if name in self.usage.partial and isinstance(sort, Map) and symbol not in self.domains:
            self.domains[symbol] = domains.Domain(self.declare(f"dom {name}", Subset(sort.domain), at), at)
        return symbol

    def declare_projection(self, name: str, region: Term, at: Token) -> None:
        space = build.domain_of(region)
        if name in self.used or (name in self.symbols and self.symbols[name].sort != Map(space, space)):
            raise Unread(f"{name} has another meaning already", at)
        point = build.fresh("u", space, region)
        self.symbols[name] = build.function(point, build.projection(region, point))

    def constant(self, name: str, at: Token) -> Term:
        """An undeclared e, π or I."""
        if name in ("I", "𝐈"):
            sorts = [each.sort for each in self.symbols.values() if isinstance(each.sort, Operator)]
            spaces = {sort.domain for sort in sorts if sort.domain == sort.codomain}
            return build.identity(spaces.pop() if len(spaces) == 1 else self.only_space(name, at))
        return build.PI if name == "π" else build.elementary("exp", 1)

    def function_named(self, name: str, at: Token, *, is_applied: bool = False) -> None:
        """Only within `inferring`. Where that is allowed, an undeclared f is any function with real values."""
        is_function = name in FUNCTION_LETTERS or name in self.usage.differentiated
        is_function |= is_applied and name[0] in APPLIED_LETTERS and name[-1] not in "*′"
        is_function &= name not in self.templates
        if self.guesses_functions and is_function and name not in self.symbols and name not in self.spaces:
            self.require_not_lost(name)
            raise _Undeclared(name, at, [Map(space, REAL) for space in (*self.vector_spaces(), REAL)])

    def set_named(self, name: str, at: Token) -> Term:
        """Only within `inferring`. An undeclared set is any set."""
        self.require_not_lost(name)
        if name not in self.symbols and name[0].isupper() and name not in self.usage.indices:
            raise _Undeclared(name, at, [Subset(space) for space in (*self.vector_spaces(), REAL)])
        if name not in self.symbols or not isinstance(self.symbols[name].sort, Subset):
            raise Unread(f"{name} is not declared as a set or a space", at, cause="a set is not declared")
        return self.lookup(name, at)

    def _variable(self, name: str, sort: Sort, at: Token) -> Term:
        if name in LETTER_VARIANTS:
            self._variants.setdefault(name, at)
        if name in self.usage.random:
            if not isinstance(sort, Space):
                raise unsupported("random functions, operators and sets", at)
            sort = Map(OUTCOMES, sort)
        if name not in self.usage.sequences:
            return variable(name, sort)
        if not isinstance(sort, Space | Map):
            raise unsupported("sequences of operators or sets", at)
        self._sequences.setdefault(build.sequence(name[:-1], sort), at)
        return build.sequence(name[:-1], sort)

    def value_sort(self, name: str) -> Sort:
        return value_sort(self.symbols[self.usage.key(name)])

    def is_function(self, name: str) -> bool:
        return self.usage.key(name) in self.symbols and isinstance(self.value_sort(name), Map | Operator)

    def is_index(self, term: Term) -> bool:
        return term.op is Op.VARIABLE and term.sort == REAL and term.name.rstrip("′") in self.usage.indices

    def is_guess(self, value: Term) -> bool:
        """Nothing in it is declared."""
        free = {symbol for symbol in value.free if not self.is_index(symbol)}
        return bool(free) and free <= self.guessed.keys()

    def first_index(self, at: Token) -> int:
        question = "the sequences may start at 0 or at 1: give the range of the index"
        return self.choose("first index", 2, question, at) if self.usage.may_start_at_one else 0

    @contextmanager
    def trying(self) -> Iterator[None]:
        """What is declared or guessed within it is forgotten."""
        saved = dict(self.symbols), dict(self.guessed), set(self.used)
        try:
            yield
        finally:
            self.symbols, self.guessed, self.used = saved

    def is_declared(self, name: str) -> bool:
        name = self.usage.key(name)
        return name in self.symbols and self.symbols[name] not in self.guessed

    def lookup(self, name: str, at: Token) -> Term:
        """Only within `inferring`."""
        if name.startswith("⊤"):
            raise Unread("⊤ is not a symbol: write a transpose as a superscript, as in x^\\top", at)
        if name in self.symbols:
            self.used.add(name)
            return self.symbols[name]
        if name in self.spaces:
            raise Unread(f"{name} is a space, and has no value", at)
        if name in self.templates:
            raise unsupported("a function of several vectors without its arguments", at)
        if name in self.measures:
            raise unsupported("a measure anywhere but in an integral", at)
        if name in self.usage.indices:
            return build.variable(name)
        if name.partition("_")[2] in INDEX_LETTERS:
            raise unsupported("sequences whose terms have separate declarations, or whose index is no integer", at)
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
        spaces = dict.fromkeys([*sorts, *self.spaces.values()])
        return [space for space in spaces if space not in (REAL, OUTCOMES)] or [Space("H")]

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
            name, token, sorts = undeclared.name, undeclared.token, undeclared.sorts
        failures: list[Unread] = []
        for sort in sorts or self.likely_spaces(name):
            self._guesses += 1
            if self._guesses > MAX_GUESSES or len(self.guessed) > MAX_GUESSES // 5:
                break
            symbol = self.symbols[name] = self._variable(name, sort, token)
            self.guessed[symbol] = token
            try:
                return self._attempt(read)
            except Unread as failure:
                failures.append(failure)
                del self.symbols[name], self.guessed[symbol]
        if failures and all(each.fault == failures[0].fault for each in failures):
            raise failures[0]
        beyond = next((each for each in failures if each.fault.unsupported or each.fault in self.lost.values()), None)
        message = f"{name.rstrip('_')} is not declared, and its use does not show what it is"
        raise beyond or Unread(message, token, cause=UNDECLARED)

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
                self._sizes[done] = 1 + sum(self._sizes[arg] for arg in done.args if done.op is not Op.NAMED)
        if self._sizes[term] > MAX_TERM_SIZE:
            raise Unread(f"written out, this has more than {MAX_TERM_SIZE:,} symbols", at)
        if self._depths[term] > MAX_TERM_DEPTH:
            raise Unread(f"with its definitions written out, this has more than {MAX_TERM_DEPTH} levels", at)
        return term

    def doubts_about(self, formulas: Sequence[Term]) -> list[Fault]:
        """The symbols of these formulas whose meaning is not all known."""
        free = frozenset().union(*(formula.free for formula in formulas))
        found = [
            doubt(f"{written_name(each)} is not declared", at, cause=UNDECLARED, fix=_declaration(each))
            for each, at in self.guessed.items()
            if each in free
        ]
        message = "nothing says that this minimum is attained: write \\inf, or name a minimizer"
        found += [doubt(message, self.minima[f]) for f in self.unattained(formulas)]
        found += [*domains.doubts(formulas, self), *self._past_lists(formulas)]
        found += [
            doubt(f"{each.name}i may be a coordinate of {each.name[:-1]}, and the two are not linked", at)
            for each, at in self._sequences.items()
            if each in free and value_sort(each) == REAL and (whole := self.symbols.get(each.name[:-1])) in free
            if whole is not None and isinstance(whole.sort, Space) and whole.sort != REAL
        ]
        letters = {each.name for each in free}
        found += [
            doubt(f"{name} and {LETTER_VARIANTS[name]} may be meant as one symbol", at)
            for name, at in self._variants.items()
            if {name, LETTER_VARIANTS[name]} <= letters
        ]
        if self.filtration and all(part.op is not Op.MEASURABLE for each in formulas for part in each.subterms()):
            found += [doubt("nothing is said to be adapted to this filtration", at) for at in self.filtration.values()]
        return found + [
            doubt(f"{name} is a number and also the dimension of a space, and the two are not linked", at)
            for name, at in self.dimensions.items()
            if name in self.symbols and self.symbols[name].sort == REAL
            if not _is_only_a_dimension(self.symbols[name], formulas)
        ]

    def unattained(self, formulas: Sequence[Term]) -> list[Term]:
        """The functions whose minimum is written, and of which no formula says that they have one."""
        parts = {part for each in formulas for part in each.subterms()} if self.minima else set()
        stated = [part for each in formulas[:-1] for part in (each.args if each.op is Op.AND else [each])]
        attained = {
            each.args[0]
            for each in stated
            if each.op is Op.HAS and each.data in _ATTAINING and each.args[-1].op is Op.WHOLE
        }
        return [f for f in self.minima if f not in attained and build.infimum(f) in parts]

    def _past_lists(self, formulas: Sequence[Term]) -> list[Fault]:
        """Nothing is known of a term beyond the ends of x_1, …, x_n."""
        found = {self.spans[each][2] for each in spans.overrun(formulas, self.spans)}
        return [doubt("this list may be used beyond its ends", at) for at in sorted(found)]


def _is_only_a_dimension(number: Term, formulas: Sequence[Term]) -> bool:
    """Nothing is said of it that every dimension does not satisfy. The last formula is the claim."""
    idle = (build.natural(number), number >= 1, number > 0)
    return all(number not in each.free or (each in idle and at < len(formulas)) for at, each in enumerate(formulas, 1))


def _declaration(symbol: Term) -> str:
    """A comment that would declare a number."""
    if symbol.sort != REAL or symbol.name[-1] == "_":
        return ""
    return f"verify: assume ${symbol.name} \\in \\mathbb{{R}}$"
