from verify.symbolic import (
    Lemma,
    all_of,
    cite,
    differentiable_at,
    eq,
    forall,
    function,
    grad,
    inner,
    jacobian,
    norm,
    real,
)

from ..definitions import H, f

x, y, h, slope = H.vectors("x y h p")
c = real("c")

quadratic_remainder = Lemma("quadratic-remainder", "A tangent with a quadratic error gives the gradient")
quadratic_remainder.assume(forall(y, abs(f(y) - f(x) - inner(slope, y - x)) <= c * norm(y - x) ** 2))
quadratic_remainder.claim(all_of(differentiable_at(f, x), eq(grad(f, x), slope)))

T = function(h, inner(slope, h))
quadratic_remainder.have(abs(f(x + h) - f(x) - T(h)) <= c * norm(h) ** 2)
quadratic_remainder.have(abs(T(h)) <= norm(slope) * norm(h))
frechet = cite("frechet", F=f, x=x, T=T, K=norm(slope), r=1, c=c)
quadratic_remainder.have(differentiable_at(f, x), by=frechet)
error = grad(f, x) - slope
quadratic_remainder.have(eq(jacobian(f, x)(error), T(error)), by=frechet)
