"""A property still holds with a weaker constant."""

from verify.symbolic import BJ, LJ, PL, UC, Lemma, Statement, lipschitz, reals, strongly_convex

from ..definitions import D, F, G
from .elementary import fact

h = G.function("h")
a, b = reals("a b")


def weaker(name: str, title: str, held: Statement, wanted: Statement, *order: Statement) -> Lemma:
    return fact(Lemma(f"weaker-{name}", title, standard=True), wanted, held, *order)


CONSTANTS = (
    weaker("smooth", "A larger smoothness constant", LJ(F, a, on=D), LJ(F, b, on=D), a <= b),
    weaker("bound", "A larger bound on the derivative", BJ(F, a, on=D), BJ(F, b, on=D), a <= b),
    weaker("lipschitz", "A larger Lipschitz constant", lipschitz(F, a, on=D), lipschitz(F, b, on=D), a <= b),
    weaker("uc", "A smaller conditioning constant", UC(F, a, on=D), UC(F, b, on=D), 0 < b, b <= a),
    weaker("pl", "A smaller PL constant", PL(h, a, on=D), PL(h, b, on=D), 0 < b, b <= a),
    weaker("strong", "Less strong convexity", strongly_convex(h, a, on=D), strongly_convex(h, b, on=D), 0 < b, b <= a),
)
