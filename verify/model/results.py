"""What an analysis returns: plain data, which prints as a short report."""

from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction

from verify.model.findings import Standing
from verify.model.intervals import DIGITS
from verify.model.program import Model


@dataclass(frozen=True)
class Constants:
    """Certified: lower bounds for the λs, and upper bounds for the rest. None where nothing was certified."""

    K_F: Decimal | None  # on D
    L_F: Decimal | None
    lambda_F: Decimal | None
    K_f: Decimal | None  # on F(D)
    L_f: Decimal | None
    lambda_f: Decimal | None
    L: Decimal | None  # K_F²L_f + K_fL_F of those, which bounds the curvature of f∘F on all of D
    global_L_f: Decimal | None  # on the whole space, as the theorem needs
    global_lambda_f: Decimal | None


@dataclass(frozen=True)
class Sampled:
    """The extremes seen at some points of D. They are estimates, and decide nothing."""

    points: int
    K_F: float | None
    L_F: float | None
    lambda_F: float | None
    K_f: float | None
    L_f: float | None
    curvature: float | None  # the largest ‖∇²(f∘F)‖


@dataclass(frozen=True)
class Check:
    hypothesis: str
    standing: Standing
    reason: str = ""


@dataclass(frozen=True)
class Promise:
    """Descent stays in D, f(F(x_k)) − inf f ≤ gap·rateᵏ, and x_k tends to a minimizer within `radius` of x₀."""

    theorem: str
    gap: Decimal
    rate: Decimal
    radius: Decimal


@dataclass(frozen=True)
class Theorem:
    id: str
    checks: tuple[Check, ...]  # each hypothesis, but for those that wait on a missing constant
    values: dict[str, Decimal]  # upper bounds on the symbols that it defines
    ball: Decimal | None  # the radius that D must have
    promise: Promise | None

    @property
    def obstacles(self) -> tuple[Check, ...]:
        return tuple(check for check in self.checks if check.standing is not Standing.HOLDS)


@dataclass(frozen=True, repr=False)
class Analysis:
    model: Model
    radius: Fraction
    step: Fraction | None
    constants: Constants
    infimum: tuple[Decimal | None, Decimal | None]  # inf f lies between them
    sampled: Sampled
    theorems: tuple[Theorem, ...]
    notes: tuple[str, ...] = ()

    @property
    def promise(self) -> Promise | None:
        """The one with the least radius, of the theorems that apply."""
        promises = [theorem.promise for theorem in self.theorems if theorem.promise]
        return min(promises, key=lambda promise: promise.radius, default=None)

    @property
    def applies(self) -> bool:
        return self.promise is not None

    @property
    def heading(self) -> str:
        step = "no step size" if self.step is None else f"step α = {_shown(self.step)}"
        return f"F: ℝ^{self.model.F.inputs} → ℝ^{self.model.f.inputs}, D of radius {_shown(self.radius)}, {step}"

    @property
    def table(self) -> list[tuple[str, str, str]]:
        """Each constant's name, certified bound and sampled value, as they are shown."""
        bounds, seen = self.constants, self.sampled
        rows = [
            ("K_F on D", "≤", bounds.K_F, seen.K_F),
            ("L_F on D", "≤", bounds.L_F, seen.L_F),
            ("λ_F on D", "≥", bounds.lambda_F, seen.lambda_F),
            ("K_f on F(D)", "≤", bounds.K_f, seen.K_f),
            ("L_f on F(D)", "≤", bounds.L_f, seen.L_f),
            ("λ_f on F(D)", "≥", bounds.lambda_f, None),
            ("curvature on D: K_F²L_f + K_fL_F", "≤", bounds.L, seen.curvature),
            ("L_f everywhere", "≤", bounds.global_L_f, None),
            ("λ_f everywhere", "≥", bounds.global_lambda_f, None),
            ("inf f", "≥", _short(self.infimum[0], ROUND_FLOOR), None),
            ("inf f", "≤", _short(self.infimum[1], ROUND_CEILING), None),
        ]
        return [
            (name, "none" if bound is None else f"{sign} {bound:g}", "" if estimate is None else f"{estimate:.6g}")
            for name, sign, bound, estimate in rows
        ]

    def __repr__(self) -> str:
        lines = [self.heading, "", f"{'':34}{'certified':16}sampled at {self.sampled.points} points"]
        lines += [f"{name:34}{certified:16}{sampled}".rstrip() for name, certified, sampled in self.table]
        for theorem in self.theorems:
            lines += ["", *self.told(theorem)]
        return "\n".join(lines + [f"\nNote: {note}" for note in self.notes])

    def told(self, theorem: Theorem) -> list[str]:
        """Whether it applies, and then what it promises or what stands in the way."""
        fails = any(check.standing is Standing.FAILS for check in theorem.checks)
        verdict = "applies" if theorem.promise else "does not apply" if fails else "is not shown to apply"
        lines = [f"{theorem.id} {verdict}"]
        lines += [f"  {check.standing}: {check.hypothesis}\n    {check.reason}" for check in theorem.obstacles]
        if theorem.ball is not None:
            lines.append("  " + ", ".join(f"{name} ≤ {value:g}" for name, value in theorem.values.items()))
            fit = "fits" if Fraction(theorem.ball) <= self.radius or theorem.promise else "does not fit"
            lines.append(f"  Its ball, of radius {theorem.ball:g}, {fit} in D.")
        if promise := theorem.promise:
            lines.append(f"  Descent stays in D, and f(F(x_k)) − inf f ≤ {promise.gap:g} · {promise.rate:g}^k.")
            lines.append(f"  It converges to a minimizer within {promise.radius:g} of the start.")
        return lines


def _shown(value: Fraction) -> str:
    decimal = Decimal(value.numerator) / value.denominator
    return f"{decimal:g}" if Fraction(decimal) == value else str(value)


def _short(value: Decimal | None, rounding: str) -> Decimal | None:
    return None if value is None else Context(DIGITS, rounding).plus(value)
