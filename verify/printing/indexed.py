"""Sequences, sums, limits and probability as text. Within 𝔼[…] and “almost surely”, X stands for X(ω)."""

from verify.printing.layout import Level, Text
from verify.printing.symbols import LOWERED
from verify.printing.values import Values
from verify.terms import Op, Term


class Indexed(Values):
    def _indexed(self, term: Term) -> Text | None:
        match term.op, term.args:
            case Op.APPLY, (random, outcome) if outcome is self.outcome and random.op is not Op.LAMBDA:
                return self._show(random)
            case Op.APPLY | Op.AT, (head, index) if head in self.stems:
                shown = self.stems[head] + (
                    self._script(index, "_", LOWERED) if index.op is Op.NUMBER else self._mark("_", index)
                )
                return Text(f"{self.stems[head]}[{self.text(index)}]" if shown in self.names.values() else shown)
            case Op.AT, (family, index):
                return Text(f"{self.text(family)}[{self.text(index)}]")
            case Op.SUM, (f, first, last):
                inside, bound, body = self._opened(f, "i", first, last)
                limits = f"_{{{inside.text(bound)}={self._tight(first)}}}{self._mark('^', last)}"
                return Text(f"∑{limits} {inside.text(body, Level.PRODUCT)}", Level.RELATION)
            case Op.LIMIT, (f,):
                inside, bound, body = self._opened(f, "k")
                return Text(f"lim_{{{inside.text(bound)}→∞}} {inside.text(body, Level.PRODUCT)}", Level.RELATION)
            case Op.EXPECTATION, (f,):
                return self._mean(f, "")
            case Op.CONDITIONAL, (f, time):
                return self._mean(f, f" | {self._known(time)}")
            case Op.INDICATOR, (event,):
                return Text(f"𝟙[{self.text(event)}]")
            case Op.CLASS | Op.VERSION, (value,):
                return Text(f"{term.op.name.lower()}({self.text(value)})", Level.CALL)
        return None

    def _tight(self, index: Term) -> str:
        return self.text(index).replace(" + ", "+").replace(" − ", "−")

    def _mark(self, sign: str, index: Term) -> str:
        shown = self._tight(index)
        return sign + (shown if len(shown) == 1 else f"{{{shown}}}")

    def _known(self, time: Term) -> str:
        return "ℱ" + (self._script(time, "_", LOWERED) if time.op is Op.NUMBER else self._mark("_", time))

    def _mean(self, f: Term, condition: str) -> Text:
        inside, outcome, body = self._opened(f, "omega")
        inside.outcome = outcome
        sign, body = ("ℙ", body.args[0]) if body.op is Op.INDICATOR else ("𝔼", body)
        return Text(f"{sign}[{inside.text(body)}{condition}]")
