"""What "it", "the minimizer" and "gradient descent" refer to, among the symbols that a statement has named."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from verify.reader.phrasing import Unit
from verify.reader.tokens import NotUnderstood, Token

_DIFFERENTIABLE = {"smooth", "Lipschitz gradient", "differentiable", "continuously differentiable", "PL"}
OF_FUNCTIONS = _DIFFERENTIABLE | {"function", "objective", "strongly convex", "strictly convex", "Lipschitz"}
LETTER = r"(?:\\(?:mathbf|bm|boldsymbol|vec) (?:\{[^{}]+\}|\\\w+ |\w)|\\[a-z]+ |[^\W\d_])"
_DEFINED_FUNCTION = re.compile(r"(?!\\nabla |∇)[^()]+\([^()]+\)|[fFJ]|\\(phi|varphi|psi|Phi|ell) ")
_STEPPING = rf"-({LETTER})(?:\\nabla |∇)"
FIRST_TERM = re.compile(r"[^_=]+_\W*[01]\b")
_TERM = re.compile(
    rf"(?P<base>\{{{LETTER}\}}|{LETTER})_(?:\{{(?P<braced>[ijkntKNT\d])(?:[+-]1)?\}}|(?P<index>[ijkntKNT\d]))"
)


class Iterates(NamedTuple):
    """A term of a sequence, as written."""

    base: str
    letter: str  # of its index, or a digit

    def at(self, index: str, base: str = "") -> str:
        return f"{base or self.base}_{{{index}}}"


def _terms(text: str) -> list[Iterates]:
    found = [Iterates(each["base"], each["braced"] or each["index"]) for each in _TERM.finditer(text)]
    return [each for each in found if each.base not in ("\\sum ", "\\min ", "\\max ", "\\lim ", "\\prod ")]


@dataclass
class Antecedents:
    formulas: Sequence[str] = ()  # all those of the statement
    has_method: bool = False  # the statement names one
    functions: dict[str, bool] = field(default_factory=dict)  # whether each is said to be differentiable
    sets: dict[str, None] = field(default_factory=dict)
    steps: dict[str, None] = field(default_factory=dict)  # the symbols that are called a step size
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
            elif relations[:1] in (["="], [":="]) and (_DEFINED_FUNCTION.fullmatch(subject) or self._combines(unit)):
                self.functions.setdefault(subject.partition("(")[0], False)
            elif relations[:1] == ["∈"] or "vector" in meanings:
                self.point = subject if len(unit.subjects) == 1 else None

    def _combines(self, unit: Unit) -> bool:
        """Whether an equation gives a function in terms of others, as g = 2f does."""
        value = re.sub(r"\\(?!nabla |inf |min |arg|operatorname |text |mathrm |partial )[a-zA-Z]+ ", " ", unit.source)
        value = value.partition("=")[2]
        if unit.subjects == ["h"]:  # which may also be a step size
            return "_" in value or any(each[0] in value for each in self.functions)
        is_plain = not re.search(r"[\\∇∂_^]", value)
        return is_plain and any(re.search(rf"{re.escape(each)}(?!\()", value) for each in self.functions)

    def defines(self, subject: str) -> bool:
        """Whether a formula or a method of the statement gives this symbol or sequence its value."""
        terms = _terms(subject)
        own = (
            rf"{re.escape(terms[0].base)}_(\{{[a-z](\+1)?\}}|[a-z])"
            if terms
            else rf"{re.escape(subject)}(\({LETTER}\))?"
        )
        is_set = any(re.fullmatch(own, re.split(":?=", text)[0]) for text in self.formulas if "=" in text)
        return is_set or (bool(terms) and self.has_method)

    def function(self, at: Token) -> str:
        return self.problem[0] if self.problem else the_only(self.functions, "function", at)

    def step_size(self) -> list[str]:
        """The one symbol that is called so, or else that multiplies a subtracted gradient. Empty if it is unclear."""
        found = self.steps.keys() or {each for text in self.formulas for each in re.findall(_STEPPING, text)}
        return list(found) if len(found) == 1 else []

    def region(self, at: Token) -> str:
        return (self.problem and self.problem[1]) or the_only(self.sets, "set", at)

    def iterates(self, named: str | None, step: str, at: Token) -> Iterates:
        """Those that are named, or else the statement's only sequence."""
        terms = [each for text in self.formulas for each in _terms(text) if not each.letter.isdigit()]
        if named and (own := _terms(named)):
            terms = [each for each in (own[0], *terms) if each.base == own[0].base and not each.letter.isdigit()]
        else:
            applied = [each for each in terms if any(f"({each.base}_" in text for text in self.formulas)]
            terms = [each for each in applied or terms if not step.startswith(each.base)]
        the_only({each.base for each in terms}, "sequence", at)
        index = next((each.letter for each in (*_terms(step), *terms) if each.letter.islower()), "k")
        return Iterates(terms[0].base, index)

    def first_index(self, iterates: Iterates) -> str:
        """1 if the statement has x_1, and neither x_0 nor an index from 0."""
        indices = {each.letter for text in self.formulas for each in _terms(text) if each.base == iterates.base}
        from_zero = re.compile(rf"(?<![^,{{]){iterates.letter}((\\geq? |≥)0|=0[,}}])")
        is_from_zero = "0" in indices or any(map(from_zero.search, self.formulas))
        return "1" if "1" in indices and not is_from_zero else "0"

    def mentions(self, base: str) -> bool:
        """Whether the statement has a sequence with this letter."""
        return any(each.base == base for text in self.formulas for each in _terms(text))

    @property
    def has_recurrence(self) -> bool:
        return any(self.defines(each.at(each.letter)) for text in self.formulas for each in _terms(text))


def the_only(candidates: Iterable[str], kind: str, at: Token) -> str:
    found = list(candidates)
    if len(found) != 1:
        raise NotUnderstood(f"cannot tell which {kind} is meant here: name it", at)
    return found[0]
