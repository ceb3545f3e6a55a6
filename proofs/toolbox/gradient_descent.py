"""Tight rates and potential functions for gradient methods on a smooth convex function. A proof has to cite these.

Each rate is attained: by a quadratic where f is strongly convex, and by a Huber function where it is convex.
"""

from verify.symbolic import (
    LG,
    Lemma,
    Scalar,
    Statement,
    Vector,
    cite,
    convex,
    eq,
    grad,
    inner,
    minimizer,
    norm,
    reals,
    strongly_convex,
)

from ..definitions import H, descent_step, f

x, z, x_star = H.vectors("x z x_star")
L, mu, alpha, k, a = reals("L mu alpha k a")
x_1 = descent_step(f, x, 1 / L)
x_2 = descent_step(f, x_1, 1 / L)


def gap(point: Vector) -> Scalar:
    return f(point) - f(x_star)


def distance(point: Vector) -> Scalar:
    """Squared."""
    return norm(point - x_star) ** 2


def slope(point: Vector) -> Scalar:
    """Squared."""
    return norm(grad(f, point)) ** 2


def room(u: Vector, v: Vector) -> Scalar:
    """By how much f(v) exceeds the least value that smoothness and convexity allow, given f at u."""
    return f(v) - f(u) - inner(grad(f, u), v - u) - norm(grad(f, v) - grad(f, u)) ** 2 / (2 * L)


def about_descent(name: str, title: str, *hypotheses: Statement) -> Lemma:
    lemma = Lemma(f"gd-{name}", title)
    lemma.assume(LG(f, L), L > 0, *hypotheses)
    return lemma


convex_case = convex(f), minimizer(x_star, f)
strong_case = strongly_convex(f, mu), minimizer(x_star, f)

closer = about_descent("closer", "A step does not move away from a minimizer", *convex_case, 0 < alpha, alpha <= 2 / L)
closer.claim(distance(descent_step(f, x, alpha)) <= distance(x))

flatter = about_descent("flatter", "A step does not lengthen the gradient", convex(f), 0 < alpha, alpha <= 2 / L)
flatter.claim(slope(descent_step(f, x, alpha)) <= slope(x))

contraction = about_descent("contraction", "The tight rate of the distance, for the step 1/L", *strong_case)
contraction.claim(distance(x_1) <= (1 - mu / L) ** 2 * distance(x))

best_contraction = about_descent("best-contraction", "The same for the step 2/(L + μ)", *strong_case)
best_contraction.claim(distance(descent_step(f, x, 2 / (L + mu))) <= ((L - mu) / (L + mu)) ** 2 * distance(x))

one_step = about_descent("one-step", "The tight bound on the gap after one step", *convex_case)
one_step.claim(gap(x_1) <= L / 6 * distance(x))

two_steps = about_descent("two-steps", "The tight bound on the gap after two steps", *convex_case)
two_steps.claim(gap(x_2) <= L / 10 * distance(x))
g_0, g_1, g_2 = grad(f, x), grad(f, x_1), grad(f, x_2)
weighted = ((3, x_1, x), (8, x_2, x_1), (3, x, x_star), (5, x_1, x_star), (4, x_2, x_star))
for _, u, v in weighted:
    two_steps.have(room(u, v) >= 0, by=cite("convex-two-point", x=u, y=v))
squares = L / 10 * norm(x - x_star - 5 / (12 * L) * (3 * g_0 + 5 * g_1 + 4 * g_2)) ** 2 + (
    15 * norm(g_0 - g_1) ** 2 + 12 * norm(g_0 - g_2) ** 2 + 52 * norm(g_1 - g_2) ** 2
) / (288 * L)
rooms = sum(weight * room(u, v) for weight, u, v in weighted) / 12
two_steps.have(eq(L / 10 * distance(x) - gap(x_2), rooms + squares))
two_steps.have(squares >= 0)

potential = about_descent("potential", "A potential for the rate L/(2k)", *convex_case, k >= 0)
potential.claim((k + 1) * gap(x_1) + L / 2 * distance(x_1) <= k * gap(x) + L / 2 * distance(x))


def sharper(step: Scalar, point: Vector) -> Scalar:
    return (2 * step + 1) * L * gap(point) + step * (step + 2) * slope(point) + L**2 * distance(point)


sharp_potential = about_descent("sharp-potential", "A potential that bounds the gradient too", *convex_case, k >= 0)
sharp_potential.claim(sharper(k + 1, x_1) <= sharper(k, x))

# The weight of the gap grows from a² − a to a².
accelerated = about_descent("accelerated-potential", "A potential for Nesterov's method", *convex_case, a >= 1)
y = accelerated.define("y", (1 - 1 / a) * x + z / a)
accelerated.claim(
    a**2 * gap(descent_step(f, y, 1 / L)) + L / 2 * distance(z - a / L * grad(f, y))
    <= (a**2 - a) * gap(x) + L / 2 * distance(z)
)

GRADIENT_DESCENT = (
    closer,
    flatter,
    contraction,
    best_contraction,
    one_step,
    two_steps,
    potential,
    sharp_potential,
    accelerated,
)
