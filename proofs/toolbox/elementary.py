"""Each of these follows from the sign of a derivative, which the prover looks at by itself."""

from verify.symbolic import Lemma, Statement, all_of, cos, eq, exp, log, reals, sin

x, y = reals("x y")


def fact(name: str, title: str, claim: Statement, *hypotheses: Statement) -> Lemma:
    lemma = Lemma(name, title, standard=True)
    lemma.assume(*hypotheses)
    lemma.claim(claim)
    return lemma


cubic = 1 + x + x**2 / 2 + x**3 / 6
mirrored_cubic = 1 - x + x**2 / 2 - x**3 / 6

ELEMENTARY = (
    fact("exp-increasing", "exp increases", exp(x) <= exp(y), x <= y),
    fact("exp-tangent", "exp lies above its tangents", exp(y) >= exp(x) * (1 + y - x)),
    fact("exp-linear", "First-order bounds on exp", all_of(exp(x) >= 1 + x, exp(x) * (1 - x) <= 1)),
    fact("exp-cubic", "Third-order bounds on exp", all_of(exp(x) >= cubic, exp(x) * mirrored_cubic <= 1)),
    fact("log-of-exp", "log undoes exp", eq(log(exp(x)), x)),
    fact("log-product", "The log of a product", eq(log(x * y), log(x) + log(y)), x > 0, y > 0),
    fact("log-tangent", "log lies below its tangents", log(y) <= log(x) + (y - x) / x, x > 0, y > 0),
    fact("log-linear", "First-order bounds on log", all_of(log(x) <= x - 1, log(x) >= 1 - 1 / x), x > 0),
    fact("circle-bounds", "sin and cos lie in [−1, 1]", all_of(sin(x) >= -1, sin(x) <= 1, cos(x) >= -1, cos(x) <= 1)),
    fact("sin-lipschitz", "sin is 1-Lipschitz", abs(sin(y) - sin(x)) <= abs(y - x)),
    fact("cos-lipschitz", "cos is 1-Lipschitz", abs(cos(y) - cos(x)) <= abs(y - x)),
    fact("sin-linear", "sin is at most its argument in size", abs(sin(x)) <= abs(x)),
)
