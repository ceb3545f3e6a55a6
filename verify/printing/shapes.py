"""Terms in two dimensions, for typesetting. A construct that has no shape here keeps its one-line notation."""

import re
from dataclasses import dataclass
from enum import StrEnum

from verify.printing.layout import Level, Text
from verify.printing.statements import Printer
from verify.terms import REAL, Op, Term
from verify.terms.ops import RELATIONS

# The printer builds text, so shapes travel between control characters, which no printed name holds.
_START, _NEXT, _END = "\x02", "\x1f", "\x03"
_INDEXED_LETTER = re.compile(r"(?<!\w)([^\W\d_])_([^\W_]+)(?!\w)")  # K_F, but not step_size


class Kind(StrEnum):
    NAME = "n"
    FRACTION = "f"  # numerator, denominator
    ROOT = "r"
    BARS = "b"  # the bar, and what it encloses
    LOWERED = "_"  # an index of what precedes it
    RAISED = "^"
    LIMITS = "l"  # a sign, what is under it, and perhaps what is over it


@dataclass(frozen=True)
class Shape:
    kind: Kind
    parts: tuple["Row", ...]


Row = tuple[str | Shape, ...]


class Formula(str):
    """A term's one-line text, which also carries its shapes. A comparison has its sides and its sign apart, too."""

    row: Row
    sides: tuple[Row, str, Row] | None = None


def formula(term: Term) -> Formula:
    shown, printer = Formula(Printer([term]).text(term)), _Shaper([term])
    if term.op in RELATIONS:
        left, right = (_row(printer.text(side)) for side in term.args)
        shown.row, shown.sides = (*left, f" {term.op.value} ", *right), (left, term.op.value, right)
    else:
        shown.row = _row(printer.text(term))
    return shown


def _shape(kind: Kind, *parts: str) -> str:
    return _START + kind + _NEXT.join(parts) + _END


def _row(marked: str) -> Row:
    unfinished: list[tuple[Kind, list[list[str | Shape]]]] = [(Kind.NAME, [[]])]
    for piece in filter(None, re.split(f"({_START}.|{_NEXT}|{_END})", marked)):
        if piece[0] == _START:
            unfinished.append((Kind(piece[1]), [[]]))
        elif piece == _NEXT:
            unfinished[-1][1].append([])
        elif piece == _END:
            kind, parts = unfinished.pop()
            unfinished[-1][1][-1].append(Shape(kind, tuple(map(tuple, parts))))
        else:
            unfinished[-1][1][-1].append(piece)
    return tuple(unfinished[0][1][0])


class _Shaper(Printer):
    def _show(self, term: Term) -> Text:
        if term not in self.names:
            return super()._show(term)
        name = _INDEXED_LETTER.sub(lambda match: match[1] + _shape(Kind.LOWERED, match[2]), self.names[term])
        return Text(_shape(Kind.NAME, name))

    def _construct(self, term: Term) -> Text | None:
        match term.op, term.args:
            case Op.DIV, parts:
                return Text(_shape(Kind.FRACTION, *map(self.text, parts)), Level.POWER)
            case Op.NUMBER, _ if "/" in self._on_one_line(term):
                fraction = _shape(Kind.FRACTION, str(abs(term.data.p)), str(term.data.q))
                return Text("−" + fraction, Level.SIGNED) if term.data < 0 else Text(fraction, Level.POWER)
            case Op.ELEMENTARY, (value,) if term.data == "sqrt":
                return Text(_shape(Kind.ROOT, self.text(value)), Level.POWER)
            case Op.NORM, (value,):
                return Text(_shape(Kind.BARS, "|" if value.sort == REAL else "‖", self.text(value)), Level.CALL)
            case Op.SUM, (f, first, last):
                inside, bound, body = self._opened(f, "i", first, last)
                sign = _shape(Kind.LIMITS, "∑", f"{inside.text(bound)}={self.text(first)}", self.text(last))
                return Text(f"{sign} {inside.text(body, Level.PRODUCT)}", Level.RELATION)
            case Op.LIMIT, (f,):
                inside, bound, body = self._opened(f, "k")
                sign = _shape(Kind.LIMITS, "lim", f"{inside.text(bound)}→∞")
                return Text(f"{sign} {inside.text(body, Level.PRODUCT)}", Level.RELATION)
            case Op.APPLY | Op.AT, (head, index) if head in self.stems and self._on_one_line(term).endswith("]"):
                return Text(f"{self.stems[head]}[{self.text(index)}]")  # another symbol is called x₀
        return super()._construct(term)

    def _on_one_line(self, term: Term) -> str:
        printer = Printer.with_names(self.names)
        printer.outcome = self.outcome
        return printer.text(term)

    def _script(self, value: Term, mark: str, digits: dict[int, int]) -> str:
        return self._mark(mark, value)

    def _mark(self, sign: str, index: Term) -> str:
        return _shape(Kind(sign), self.text(index))
