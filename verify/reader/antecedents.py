"""What "it", "the minimizer" and "gradient descent" refer to, among the symbols that a statement has named."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from verify.reader.phrasing import Unit
from verify.reader.tokens import NotUnderstood, Token

_DIFFERENTIABLE = {"smooth", "Lipschitz gradient", "differentiable", "continuously differentiable", "PL"}
OF_FUNCTIONS = _DIFFERENTIABLE | {"function", "objective", "strongly convex", "strictly convex", "Lipschitz"}
LETTER = r"(?:\\(?:mathbf|bm|boldsymbol|vec) (?:\{[^{}]+\}|\\\w+ |\w)|\\[a-z]+ |[^\W\d_])"
_CLOSING = {"(": ")", "[": "]"}
_DEFINED_FUNCTION = re.compile(r"[^()]+\([^()]+\)|[fhFJ]|\\(phi|varphi|psi|Phi|ell) ")
FIRST_TERM = re.compile(r"[^_^=]+[_^]\W*[01]\b")
_TERM = re.compile(
    rf"(?P<base>\{{{LETTER}\}}|{LETTER})(?P<open>_\{{|\^\{{[(\[]?|_|\^)(?P<index>[ijkntKNT]|\d)"
    r"(?P<close>(?<=[{(\[].)(?:[+-]1)?[)\]]?\}|(?<=[_^].))"
)


@dataclass(frozen=True)
class Iterates:
    """A sequence as its author writes it: x_k, x^{(k)} or x^k."""

    base: str
    opening: str
    index: str

    def at(self, index: str, base: str = "") -> str:
        bracket = self.opening[2:]
        return f"{base or self.base}{self.opening[0]}{{{bracket}{index}{_CLOSING.get(bracket, '')}}}"


def _terms(text: str) -> list[Iterates]:
    found = [Iterates(each["base"], each["open"], each["index"]) for each in _TERM.finditer(text)]
    return [each for each in found if each.base not in ("\\sum ", "\\min ", "\\max ", "\\lim ", "\\prod ")]


@dataclass
class Antecedents:
    formulas: Sequence[str] = ()  # all those of the statement
    has_method: bool = False  # the statement names one
    functions: dict[str, bool] = field(default_factory=dict)  # whether each is said to be differentiable
    sets: dict[str, None] = field(default_factory=dict)
    point: str | None = None  # the last that was named alone
    problem: tuple[str, str | None] | None = None  # what is minimized, and over which set

    def note(self, unit: Unit, said: Iterable[str] = ()) -> None:
        """That a formula was written, with these qualities."""
        meanings, relations = set(said), unit.maths.relations if unit.maths else []
        if relations[:1] not in ([], [":"], ["⊂"], ["∈"], ["="], [":="]):
            return
        for subject in unit.subjects:
            if gradient := re.fullmatch(r"(?:\\nabla |∇)([^()]+)", subject):
                self.functions[gradient[1]] = True
            elif relations[:1] == ["⊂"] or "subset" in meanings or subject in self.sets:
                self.sets[subject] = None
            elif (
                relations[:1] == [":"]
                or meanings & OF_FUNCTIONS
                or ("convex" in meanings and subject in ("f", "g", "h"))
            ):
                self.functions[subject] = self.functions.get(subject, False) or bool(meanings & _DIFFERENTIABLE)
            elif relations[:1] in (["="], [":="]) and _DEFINED_FUNCTION.fullmatch(subject):
                self.functions.setdefault(subject.partition("(")[0], False)
            elif relations[:1] == ["∈"] or "vector" in meanings:
                self.point = subject if len(unit.subjects) == 1 else None

    def defines(self, subject: str) -> bool:
        """Whether a formula or a method of the statement gives this symbol or sequence its value."""
        terms = _terms(subject)
        start = f"{terms[0].base}{terms[0].opening[0]}" if terms else subject
        rules = [text.partition("=")[0] for text in self.formulas if "=" in text]
        return (bool(terms) and self.has_method) or any(
            each.startswith(start) and not FIRST_TERM.match(each) for each in rules
        )

    def function(self, at: Token) -> str:
        return self.problem[0] if self.problem else the_only(self.functions, "function", at)

    def region(self, at: Token) -> str:
        return (self.problem and self.problem[1]) or the_only(self.sets, "set", at)

    def iterates(self, named: str | None, step: str, at: Token) -> Iterates:
        """Those that are named, or else the statement's only sequence."""
        terms = [each for text in self.formulas for each in _terms(text) if not each.index.isdigit()]
        if named and (own := _terms(named)):
            terms = [each for each in (own[0], *terms) if each.base == own[0].base and not each.index.isdigit()]
        else:
            applied = [
                each for each in terms if any(f"({each.base}{each.opening[0]}" in text for text in self.formulas)
            ]
            terms = [each for each in applied or terms if not step.startswith(each.base)]
        the_only({each.base for each in terms}, "sequence", at)
        index = next((each.index for each in (*_terms(step), *terms) if each.index.islower()), "k")
        return Iterates(terms[0].base, terms[0].opening, index)

    def first_index(self, iterates: Iterates) -> str:
        """1 if the statement has x_1 and no x_0."""
        indices = {each.index for text in self.formulas for each in _terms(text) if each.base == iterates.base}
        return "1" if "1" in indices and "0" not in indices else "0"

    def mentions(self, base: str) -> bool:
        """Whether the statement has a sequence with this letter."""
        return any(each.base == base for text in self.formulas for each in _terms(text))

    @property
    def has_recurrence(self) -> bool:
        return any(self.defines(each.at(each.index)) for text in self.formulas for each in _terms(text))


def the_only(candidates: Iterable[str], kind: str, at: Token) -> str:
    found = list(candidates)
    if len(found) != 1:
        raise NotUnderstood(f"cannot tell which {kind} is meant here: name it", at)
    return found[0]
