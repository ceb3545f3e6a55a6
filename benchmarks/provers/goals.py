"""The goals, each with the facts that a peer needs for it. They are chosen by these rules, whoever proves them.

steps     every step of Propositions 17 and 22, the paper's plainest proof and its hardest
paper     the claim, without its steps, of each numbered proposition that needs no integral, and two more results
toolbox   the same for lemmas that cover convexity, operators, projections, prox and subgradients
descent   the same for every rate and potential function in the toolbox

A goal about a sequence, an integral or an expectation is left out, since no peer can state it.
"""

from dataclasses import dataclass, replace
from functools import cache

from verify.proofs.definitions import K_F, L_F, F, G, H, K_f, L_f, descent_step, f, g, lambda_F, lambda_f  # type: ignore[import-not-found]

from verify.symbolic import (
    BG,
    BJ,
    LG,
    LJ,
    PL,
    UC,
    Operator,
    Vector,
    adjoint,
    ball,
    bounded_below,
    convex,
    grad,
    inner,
    jacobian,
    lipschitz,
    member,
    norm,
    positive_semidefinite,
    projection,
    prox,
    reals,
    subgradient,
)
from verify.terms import Goal, Lemma, Term

from .facts import at, entry, use

L, lam, alpha, beta, eta, K, R, a, s, t = reals("L lambda alpha beta eta K R a s t")
x, y, z, x_0, x_star = H.vectors("x y z x_0 x_star")
p, q, p_0 = G.vectors("x y x_0")  # in the domain of F


@dataclass(frozen=True)
class Task:
    name: str
    lemma: Lemma
    step: int | None
    facts: tuple[Term, ...]

    @property
    def is_step(self) -> bool:
        """Of a proof in the library, rather than a whole lemma."""
        return self.name != self.lemma.id

    @property
    def goal(self) -> Goal:
        return self.lemma.goal(None if self.step is None else self.lemma.steps[self.step])


def whole(id: str, *facts: Term) -> Task:
    """The claim keeps the reasons that it gives, and the results that its steps cite, but no step."""
    lemma = entry(id)
    cited = [replace(reason, bindings=()) for step in lemma.steps for reason in step.reasons]
    return Task(id, replace(lemma, steps=(), reasons=tuple(dict.fromkeys((*lemma.reasons, *cited)))), None, facts)


def steps(id: str, facts: dict[int, list[Term]]) -> list[Task]:
    """The facts are listed by the step's number."""
    lemma = entry(id)
    return [Task(f"{id}/{n + 1}", lemma, n, tuple(facts.get(n + 1, ()))) for n in range(len(lemma.steps))]


def stretch(operator: Operator[Vector, Vector], vector: Vector) -> Term:
    return (norm(operator(vector)) <= norm(operator) * norm(vector)).term


def _prop17() -> list[Task]:
    after = descent_step(f, x, alpha)
    falls, pl = use("descent", y=after), at(PL(f, lam), x)
    return [*steps("prop17", {2: [falls], 4: [pl], 5: [falls, pl]}), whole("prop17", falls, pl)]


def _prop22() -> list[Task]:
    J_x, J_y, at_x, at_y = adjoint(jacobian(F, p)), adjoint(jacobian(F, q)), grad(f, F(p)), grad(f, F(q))
    moves = use("mean-value-bound", K=K_F)
    norms = [stretch(J_x, at_x - at_y), stretch(J_y - J_x, at_y)]
    bounds = [at(BJ(F, K_F), p), at(LJ(F, L_F), p, q), at(LG(f, L_f), F(p), F(q)), at(BG(f, K_f), F(q))]
    return [*steps("prop22", {1: [moves], 3: norms, 4: bounds, 5: [moves]}), whole("prop22", moves, *norms, *bounds)]


def _paper() -> list[Task]:
    risk, w_0, constant = H.function("R"), H.vector("w_0"), K_F**2 * L_f + K_f * L_F
    short, far = descent_step(f, x, 1 / L), descent_step(g, p, 1 / constant)
    return [
        whole("prop13", at(LG(f, L_f), x, x_0), member(x, ball(x_0, R)).term),
        whole("prop15", use("descent", y=short), at(bounded_below(f), short)),
        whole("prop21", at(UC(F, lambda_F), p, grad(f, F(p))), at(PL(f, lambda_f), F(p))),
        whole("prop24", use("prop23", y=far), at(bounded_below(f), F(far))),
        whole(
            "prop25",
            use("prop23", x=p_0, y=descent_step(g, p_0, alpha)),
            use("prop21", x=p_0),
        ),
        whole("best-step"),
        whole("lecture-descent", use("descent", f=risk, L=beta, x=w_0, y=descent_step(risk, w_0, eta))),
    ]


def _toolbox() -> list[Task]:
    A, C, h, slope = H.operator("A", H), H.subset("C"), H.function("h"), H.vector("g")
    between = s / (s + t) * x + t / (s + t) * y
    xx, xy, yy = inner(A(x), x), inner(A(x), y), inner(A(y), y)
    directions = x, y, yy * x - xy * y, 2 * xy * x - (xx + 1) * y  # the last is for yy = 0
    return [
        whole("cocoercivity", use("convex-two-point"), use("convex-two-point", x=y, y=x)),
        whole("jensen", at(convex(f), x, y, s / (s + t)), at(convex(f), between, z, s + t)),
        whole("convex-sum", at(convex(f), x, y, t), at(convex(h), x, y, t)),
        whole("strong-regularised", at(convex(f), x, y, t)),
        whole("lipschitz-composition", at(lipschitz(f, K), F(p), F(q)), at(lipschitz(F, K_F), p, q)),
        whole("energy-cauchy-schwarz", *(at(positive_semidefinite(A), v) for v in directions)),
        whole("projection-closer", use("projection-angle")),
        whole(
            "projection-nonexpansive",
            use("projection-angle", z=projection(C, y)),
            use("projection-angle", x=y, z=projection(C, x)),
        ),
        whole(
            "prox-nonexpansive",
            use("prox-subgradient", z=prox(f, eta, y)),
            use("prox-subgradient", x=y, z=prox(f, eta, x)),
        ),
        whole("subgradient-bound", at(subgradient(slope, f, x), x + slope), at(lipschitz(f, K), x + slope, x)),
    ]


def _descent() -> list[Task]:
    fermat, order = use("fermat"), use("curvature-order")
    moved, x_1 = descent_step(f, x, alpha), descent_step(f, x, 1 / L)
    x_2, middle = descent_step(f, x_1, 1 / L), (1 - 1 / a) * x + z / a

    def pairs(id: str, *ends: tuple[Vector, Vector]) -> list[Term]:
        return [use(id, x=start, y=end) for start, end in ends]

    strong = [fermat, order, *pairs("strong-two-point", (x, x_star), (x_star, x))]
    first = pairs("convex-two-point", (x_1, x), (x, x_star), (x_1, x_star))
    return [
        whole("gd-closer", fermat, use("cocoercivity", y=x_star)),
        whole("gd-flatter", use("cocoercivity", y=moved)),
        whole("gd-contraction", *strong),
        whole("gd-best-contraction", *strong),
        whole("gd-one-step", fermat, *first),
        whole("gd-two-steps", fermat, *first, *pairs("convex-two-point", (x_2, x_1), (x_2, x_star))),
        whole("gd-potential", use("descent", y=x_1), use("convex-tangent", y=x_star)),
        whole("gd-sharp-potential", fermat, *pairs("convex-two-point", (x, x_1), (x_1, x), (x, x_star))),
        whole(
            "gd-accelerated-potential",
            use("descent", x=middle, y=descent_step(f, middle, 1 / L)),
            *pairs("convex-tangent", (middle, x), (middle, x_star)),
        ),
    ]


@cache
def tasks() -> tuple[Task, ...]:
    return (*_prop17(), *_prop22(), *_paper(), *_toolbox(), *_descent())
