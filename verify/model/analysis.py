"""Chooses what the user left open, asks the trusted files, and rounds their answers outwards into a result."""

import numbers
from decimal import Context, Decimal
from fractions import Fraction

from flint import ctx, fmpq

from verify.engine import library
from verify.model.arguments import BadModel, exact
from verify.model.findings import Standing
from verify.model.intervals import DIGITS, ONE, PRECISION, Interval, Undefined, point, rounded_down, rounded_up
from verify.model.outer import Outer, certify_on_image, certify_outer, composite_constant
from verify.model.program import Model
from verify.model.results import Analysis, Check, Constants, Promise, Theorem
from verify.model.sampling import sample
from verify.model.theorem import Application, Facts, gather
from verify.printing import text
from verify.terms import Lemma, Term
from verify.terms.ops import ORDERS

THEOREMS = ("thm20", "thm20-sharp")
MARGINS = (fmpq(9, 8), fmpq(3, 2), fmpq(5, 2))  # radii to try, over what the constants at the start ask for
FALLBACK_RADII = tuple(fmpq(1, 10**k) for k in (0, 1, 2, 4, 8))  # if the theorem asks for none
FINE_DIGITS = 50  # of the infimum, and at most of a rate near 1
MAX_PLAIN_DIGITS = 12  # a larger number is written with an exponent
OUT_OF_RANGE = "a number that it needs is too large or too small to be bounded"
CUT_OFF = (
    "F is shown to be smooth near D only, and the library asks for a map that is differentiable everywhere. "
    "The theorems are applied to F times a smooth cut-off that is 1 near D, which has the same iterates in D."
)


def analyse(model: Model, *, radius: object = None, step: object = None, seed: int = 0) -> Analysis:
    """Certifies the constants on the closed ball D of this radius about the start, and applies Theorem 20.

    Without `radius`, a few are tried. The default `step` is 1/L. `seed` affects only the sampled estimates.
    """
    if not isinstance(model, Model):
        raise BadModel("the model must come from `formulas` or `network`")
    if not isinstance(seed, numbers.Integral) or seed < 0:
        raise BadModel("seed must be a whole number, 0 or more")
    reach, alpha = _positive(radius, "radius"), _positive(step, "step")
    lemmas = [lemma for lemma in library() if lemma.id in THEOREMS]
    with ctx.workprec(PRECISION):
        try:
            outer = certify_outer(model.f)
            facts = _search(model, outer, lemmas, alpha) if reach is None else gather(model, outer, reach)
        except Undefined as error:
            raise BadModel(f"f∘F must be defined and smooth at the start, where {error}") from None
        constants = _constants(model, facts)
        alpha = alpha or _default_step(lemmas[0], facts)
        if alpha is None and constants.L:  # nothing is promised, but descent can still be drawn
            alpha = rounded_down(point(1 / fmpq(*constants.L.as_integer_ratio())).low)
        low, high = rounded_down(outer.infimum.low, FINE_DIGITS), rounded_up(outer.infimum.high, FINE_DIGITS)
        return Analysis(
            model,
            _fraction(facts.radius),
            None if alpha is None else _fraction(alpha),
            constants,
            (_decimal(low), _decimal(high)),
            sample(model, facts.radius, seed),
            tuple(apply(lemma, facts, alpha) for lemma in lemmas),
            (CUT_OFF,) if facts.inner.image and not facts.inner.is_smooth_everywhere else (),
        )


def apply(lemma: Lemma, facts: Facts, step: fmpq | None) -> Theorem:
    application = Application(lemma, facts, step)
    answers = [(formula, application.check(formula)) for formula in application.hypotheses]
    if all(answer[0] is Standing.HOLDS for _, answer in answers if answer):  # nothing else explains what is missing
        answers = [(formula, answer or (Standing.UNCERTIFIED, OUT_OF_RANGE)) for formula, answer in answers]
    values = {text(symbol): _upper(application.enclosure(symbol)) for symbol in application.definitions.values()}
    checks = [
        Check(text(formula), answer[0], answer[1] and answer[1] + _sides(application, formula))
        for formula, answer in answers
        if answer
    ]
    promise = None
    if found := application.promise():
        gap, rate, radius = _upper(facts.gap), _upper_rate(found[0]), _upper(found[1])
        if gap is not None and rate is not None and radius is not None:
            promise = Promise(lemma.id, gap, rate, radius)
        else:
            checks.append(Check("the first gap and the radius have bounds", Standing.UNCERTIFIED, OUT_OF_RANGE))
    return Theorem(
        lemma.id,
        tuple(checks),
        {name: value for name, value in values.items() if value is not None},
        _upper(_needed_radius(application)),
        promise,
    )


def _sides(application: Application, formula: Term) -> str:
    sides = [_upper(application.enclosure(side)) for side in formula.args] if formula.op in ORDERS else [None]
    return "" if None in sides else f": its sides are about {sides[0]:g} and {sides[1]:g}"


def _needed_radius(application: Application) -> Interval | None:
    """None if the step is too long for the formula to mean anything."""
    radius = application.enclosure(application.ball())
    rate = application.enclosure(application.definitions["q"])
    return radius if rate and rate.high < 1 else None


def _search(model: Model, outer: Outer, lemmas: list[Lemma], step: fmpq | None) -> Facts:
    """The first ball on which a theorem applies; or else the smallest that was tried.

    A ball that the user did not choose must not be the reason why a hypothesis certainly fails.
    """
    at_start = gather(model, outer, fmpq(0))
    tried = []
    for lemma in lemmas:
        needed = _needed_radius(Application(lemma, at_start, step or _default_step(lemma, at_start)))
        for margin in MARGINS:
            if needed and (radius := rounded_up((needed * point(margin)).high, 2)):
                facts = gather(model, outer, radius)
                if Application(lemma, facts, step or _default_step(lemma, facts)).promise():
                    return facts
                tried.append(facts)
                if facts.inner.lambda_F.constant is None:  # a larger ball is no better
                    break
    smallest = min(tried, key=lambda facts: facts.radius, default=None)
    if smallest and not smallest.inner.lambda_F.is_impossible:
        return smallest
    for share in FALLBACK_RADII:
        facts = gather(model, outer, share * (smallest.radius if smallest else 1))
        if facts.inner.image and facts.inner.lambda_F.standing is at_start.inner.lambda_F.standing:
            break
    return facts


def _default_step(lemma: Lemma, facts: Facts) -> fmpq | None:
    application = Application(lemma, facts, None)
    smoothness = application.enclosure(application.definitions["L"])
    return (rounded_down((ONE / smoothness).low) or None) if smoothness and smoothness.low > 0 else None


def _constants(model: Model, facts: Facts) -> Constants:
    inner, outer = facts.inner, facts.outer
    local = certify_on_image(model.f, inner.image, outer)
    K_F, L_F = inner.K_F.constant, inner.L_F.constant
    composite = composite_constant(K_F, L_F, local)
    on_D = K_F, L_F, inner.lambda_F.constant, local.K_f, local.L_f, local.lambda_f, composite
    return Constants(*map(_decimal, (*on_D, outer.L_f.constant, outer.lambda_f.constant)))


def _positive(value: object, what: str) -> fmpq | None:
    number = None if value is None else exact(value, what)
    if number is not None and number <= 0:
        raise BadModel(f"{what} must be positive")
    return number


def _upper(enclosure: Interval | None, digits: int = DIGITS) -> Decimal | None:
    return None if enclosure is None else _decimal(rounded_up(enclosure.high, digits))


def _upper_rate(rate: Interval) -> Decimal | None:
    """With enough digits to tell it from 1."""
    room = _upper(ONE - rate)
    return _upper(rate, min(FINE_DIGITS, max(DIGITS, 2 - room.adjusted())) if room else DIGITS)


def _decimal(value: fmpq | None) -> Decimal | None:
    """Exact, as the value is a decimal of at most `FINE_DIGITS` digits."""
    if value is None:
        return None
    context = Context(FINE_DIGITS + 1)
    decimal = context.divide(int(value.p), int(value.q))
    return context.normalize(decimal) if decimal.adjusted() >= MAX_PLAIN_DIGITS else decimal


def _fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))
