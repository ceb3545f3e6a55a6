"""The setting of Terjék and González-Sánchez, "A framework for overparameterized learning".

Definitions 8, 9, 10 and 19 (PL, LJ and LG, BJ and BG, UC) are the language's properties of those names.
There a function is differentiable everywhere, where the paper asks it only on D.
"""

from typing import Any

from verify.symbolic import (
    BJ,
    LG,
    LJ,
    Function,
    Scalar,
    Space,
    Statement,
    Vector,
    always,
    compose,
    eq,
    grad,
    real,
    reals,
)

Values = dict[str, Any]  # for the variables of a cited result

G, H = Space("G"), Space("H")
F, f = G.map("F", H), H.function("f")
g = compose(f, F)
D = G.subset("D")
K_F, L_F, lambda_F, K_f, L_f, lambda_f = reals("K_F L_F lambda_F K_f L_f lambda_f")

composite_constant = K_F**2 * L_f + K_f * L_F

# What Propositions 22 to 25 all ask of F and f.
regular: tuple[Statement, ...] = (BJ(F, K_F, on=D), LJ(F, L_F, on=D), LG(f, L_f, on=F(D)))


def descends(objective: Function[Vector, Scalar], x: Function[Scalar, Vector], alpha: Scalar) -> Statement:
    """Definition 16: x is the gradient descent sequence from x₀."""
    k = real("k")
    return always(k, eq(x[k + 1], descent_step(objective, x[k], alpha)))


def descent_step(objective: Function[Vector, Scalar], x: Vector, alpha: Scalar) -> Vector:
    """Definition 16."""
    return x - alpha * grad(objective, x)
