"""Applies a lemma about gradient descent on f∘F to certified constants. Trusted.

The lemma is data. Every hypothesis is gone through, and one of an unknown form is not certified. The rate and
the radius are read from the claim, so no formula of the theorem is written here.
"""

import operator
from dataclasses import dataclass

from flint import fmpq

from verify.model.findings import Finding, Standing
from verify.model.inner import Inner, certify_inner
from verify.model.intervals import NONNEGATIVE, ZERO, Interval, Undefined, length, point
from verify.model.jets import on_box
from verify.model.outer import Outer
from verify.model.program import Model
from verify.properties import bounded_derivative, conditioned, polyak_lojasiewicz, smooth
from verify.terms import Lemma, Op, Term, as_term
from verify.terms.build import conjuncts, equal, gradient, infimum, member, norm

Value = fmpq | Interval  # rationals stay exact, so that a tie such as λ = L is decided
ARITHMETIC = {Op.ADD: operator.add, Op.SUB: operator.sub, Op.MUL: operator.mul, Op.DIV: operator.truediv}


class Unknown(Exception):
    """A term has no certified value."""


@dataclass(frozen=True)
class Facts:
    """D is the closed ball of this radius about the start."""

    inner: Inner
    outer: Outer
    radius: fmpq
    gap: Interval  # g(x₀) − inf f
    slope: Interval  # ‖∇g(x₀)‖


class Application:
    def __init__(self, lemma: Lemma, facts: Facts, step: fmpq | None) -> None:
        self.hypotheses = [hypothesis.formula for hypothesis in lemma.hypotheses]
        self._claims = list(conjuncts(lemma.claim))
        parts = [part for formula in self.hypotheses for part in formula.subterms()]
        self.definitions = {part.name: part for part in parts if part.op is Op.NAMED}
        named = {symbol.name: symbol for formula in self.hypotheses for symbol in formula.free}
        F, f, self._D, self._x, self._alpha = (named[name] for name in ("F", "f", "D", "x_", "alpha"))
        self._g, self._lowest, self._radius = Term(Op.COMPOSE, (f, F)), infimum(f), facts.radius
        self._properties = {
            bounded_derivative(F, named["K_F"], on=self._D): facts.inner.K_F,
            smooth(F, named["L_F"], on=self._D): facts.inner.L_F,
            conditioned(F, named["lambda_F"], on=self._D): facts.inner.lambda_F,
            smooth(f, named["L_f"]): facts.outer.L_f,
            polyak_lojasiewicz(f, named["lambda_f"]): facts.outer.lambda_f,
        }
        self._values: dict[Term, Value | None] = {
            **{formula.args[1]: found.constant for formula, found in self._properties.items()},
            self._alpha: step,
            self._gap(as_term(0)): facts.gap & NONNEGATIVE if facts.gap.is_bounded else None,
            norm(gradient(self._g, self._x(0))): facts.slope,
        }

    def check(self, formula: Term) -> tuple[Standing, str] | None:
        """None if it cannot be asked, for want of a constant that another hypothesis should give.

        A condition on the constants never certainly fails, since sharper constants might meet it.
        """
        found: Finding | None = self._properties.get(formula)
        if found is not None:
            return found.standing, found.reason
        if formula is member(self._x(0), self._D) or self._is_descent(formula):
            return Standing.HOLDS, ""
        try:
            match formula.op, formula.args:
                case Op.DEFINED, (term,):
                    self._value(term)
                    return Standing.HOLDS, ""
                case (Op.LE | Op.LT, (small, large)) | (Op.GE | Op.GT, (large, small)):
                    holds = _is_below(self._value(small), self._value(large), strictly=formula.op in (Op.LT, Op.GT))
                case Op.SUBSET, _ if (radius := self._ball_in_D(formula)) is not None:
                    holds = _is_below(self._value(radius), self._radius, strictly=False)
                case _:
                    return Standing.UNCERTIFIED, "no check is known for a hypothesis of this form"
        except Unknown:
            return None
        except Undefined as error:
            return Standing.UNCERTIFIED, str(error)
        return (Standing.HOLDS, "") if holds else (Standing.UNCERTIFIED, "it is not met by the certified constants")

    def enclosure(self, term: Term | None) -> Interval | None:
        try:
            return None if term is None else _interval(self._value(term))
        except (Unknown, Undefined):
            return None

    def ball(self) -> Term | None:
        """The radius of the ball about x₀ that must lie in D."""
        return next((radius for each in self.hypotheses if (radius := self._ball_in_D(each)) is not None), None)

    def promise(self) -> tuple[Interval, Interval] | None:
        """The rate, and the distance within which descent converges to a minimizer, if every hypothesis holds."""
        if any(self.check(formula) != (Standing.HOLDS, "") for formula in self.hypotheses):
            return None
        limit = Term(Op.LIMIT, (self._x,))
        rate = radius = None
        stays = False
        for claim in self._claims:
            if claim.op is Op.LE and claim.args[0] is norm(limit - self._x(0)):
                radius = self.enclosure(claim.args[1])
            if always := _for_all_naturals(claim):
                k, body = always
                stays |= body is member(self._x(k), self._D)
                for power in (part for part in body.subterms() if part.op is Op.POW and part.args[1] is k):
                    if body is (self._gap(k) <= power * self._gap(as_term(0))):
                        rate = self.enclosure(power.args[0])
        arrives = {Term(Op.CONVERGES, (self._x,)), equal(self._g(limit), self._lowest)} <= set(self._claims)
        return (rate, radius) if rate and radius and stays and arrives else None

    def _gap(self, index: Term) -> Term:
        return self._g(self._x(index)) - self._lowest

    def _is_descent(self, formula: Term) -> bool:
        if always := _for_all_naturals(formula):
            k, body = always
            return body is equal(self._x(k + 1), self._x(k) - self._alpha * gradient(self._g, self._x(k)))
        return False

    def _ball_in_D(self, formula: Term) -> Term | None:
        if formula.op is Op.SUBSET and formula.args[1] is self._D:
            ball = formula.args[0]
            if ball.op is Op.BALL and ball.args[0] is self._x(0):
                return ball.args[1]
        return None

    def _value(self, term: Term) -> Value:
        if (known := self._values.get(term)) is not None:
            return known
        match term.op, term.args:
            case Op.NUMBER, _:
                return fmpq(term.data)
            case Op.NAMED, (meaning,):
                return self._value(meaning)
            case Op.ELEMENTARY, (square,) if term.data == "sqrt":
                return _interval(self._value(square)).sqrt()
            case Op.POW, (base, exponent) if exponent is as_term(2):
                return self._value(base * base)
            case Op.MAX, (left, right):
                first, second = _interval(self._value(left)), _interval(self._value(right))
                return Interval(max(first.low, second.low), max(first.high, second.high))
            case op, (left, right) if op in ARITHMETIC:
                return _arithmetic(op, self._value(left), self._value(right))
        raise Unknown


def _arithmetic(op: Op, left: Value, right: Value) -> Value:
    if isinstance(left, fmpq) and isinstance(right, fmpq) and (op is not Op.DIV or right != 0):
        return fmpq(ARITHMETIC[op](left, right))
    result: Interval = ARITHMETIC[op](_interval(left), _interval(right))
    return fmpq(0) if result.low.is_zero() and result.high.is_zero() else result


def _interval(value: Value) -> Interval:
    return value if isinstance(value, Interval) else point(value)


def _is_below(small: Value, large: Value, *, strictly: bool) -> bool:
    room = _interval(_arithmetic(Op.SUB, large, small)).low
    return room > 0 if strictly else room >= 0


def _for_all_naturals(formula: Term) -> tuple[Term, Term] | None:
    if formula.op is Op.FORALL:
        k, body = formula.args
        if body.op is Op.IMPLIES and body.args[0] is Term(Op.NATURAL, (k,)):
            return k, body.args[1]
    return None


def gather(model: Model, outer: Outer, radius: fmpq) -> Facts:
    """Raises `Undefined` unless f∘F is smooth at the start."""
    jets = on_box(model.F, [point(coordinate) for coordinate in model.start])
    (loss,) = on_box(model.f, [jet.value for jet in jets])
    slope = length(
        sum((weight * jets[i].gradient.get(j, ZERO) for i, weight in loss.gradient.items()), ZERO)
        for j in range(model.F.inputs)
    )
    return Facts(certify_inner(model.F, model.start, radius), outer, radius, loss.value - outer.infimum, slope)
