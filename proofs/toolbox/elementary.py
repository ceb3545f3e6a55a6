"""Each of these follows from the sign of a derivative, which the prover looks at by itself."""

from verify.symbolic import Lemma, Statement, all_of, cos, eq, exp, log, reals, sin

x, y = reals("x y")


def fact(lemma: Lemma, claim: Statement, *hypotheses: Statement) -> Lemma:
    lemma.assume(*hypotheses)
    lemma.claim(claim)
    return lemma


cubic = 1 + x + x**2 / 2 + x**3 / 6
mirrored_cubic = 1 - x + x**2 / 2 - x**3 / 6

ELEMENTARY = (
    fact(Lemma("exp-increasing", "exp increases", standard=True), exp(x) <= exp(y), x <= y),
    fact(Lemma("exp-tangent", "exp lies above its tangents", standard=True), exp(y) >= exp(x) * (1 + y - x)),
    fact(
        Lemma("exp-linear", "First-order bounds on exp", standard=True), all_of(exp(x) >= 1 + x, exp(x) * (1 - x) <= 1)
    ),
    fact(
        Lemma("exp-cubic", "Third-order bounds on exp", standard=True),
        all_of(exp(x) >= cubic, exp(x) * mirrored_cubic <= 1),
    ),
    fact(Lemma("log-of-exp", "log undoes exp", standard=True), eq(log(exp(x)), x)),
    fact(Lemma("log-product", "The log of a product", standard=True), eq(log(x * y), log(x) + log(y)), x > 0, y > 0),
    fact(
        Lemma("log-tangent", "log lies below its tangents", standard=True), log(y) <= log(x) + (y - x) / x, x > 0, y > 0
    ),
    fact(
        Lemma("log-linear", "First-order bounds on log", standard=True),
        all_of(log(x) <= x - 1, log(x) >= 1 - 1 / x),
        x > 0,
    ),
    fact(
        Lemma("circle-bounds", "sin and cos lie in [−1, 1]", standard=True),
        all_of(sin(x) >= -1, sin(x) <= 1, cos(x) >= -1, cos(x) <= 1),
    ),
    fact(Lemma("sin-lipschitz", "sin is 1-Lipschitz", standard=True), abs(sin(y) - sin(x)) <= abs(y - x)),
    fact(Lemma("cos-lipschitz", "cos is 1-Lipschitz", standard=True), abs(cos(y) - cos(x)) <= abs(y - x)),
    fact(Lemma("sin-linear", "sin is at most its argument in size", standard=True), abs(sin(x)) <= abs(x)),
)
