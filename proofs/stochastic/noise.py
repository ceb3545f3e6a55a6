"""The noise ε = ⟨g − ∇R(w), z − w⟩ of one step, taken at time i, is centred and bounded.

The iterate w is known at time i, and the point z is not random. G bounds both g and ∇R(w).
"""

from verify.symbolic import (
    E,
    Lemma,
    all_of,
    almost_surely,
    cite,
    conditional,
    differentiable,
    eq,
    function,
    grad,
    has_mean,
    inner,
    known_at,
    norm,
    omega,
    reals,
)

from ..definitions import H

R = H.function("R")
W, g, z = H.random("w"), H.random("g"), H.vector("z")
G, D, i = reals("G D i")
w, estimate = W(omega), g(omega)
error = estimate - grad(R, w)
epsilon = inner(error, z - w)
random_noise = function(omega, epsilon)

noise = Lemma("lecture-noise", "The gradient noise is centred and bounded")
noise.assume(differentiable(R), known_at(W, i), has_mean(g), almost_surely(eq(conditional(g, i)(omega), grad(R, w))))
noise.assume(almost_surely(norm(estimate) <= G), almost_surely(norm(grad(R, w)) <= G), almost_surely(norm(w - z) <= D))
noise.claim(
    all_of(
        almost_surely(abs(epsilon) <= 2 * G * D),
        has_mean(random_noise),
        almost_surely(eq(conditional(random_noise, i)(omega), 0)),
        E(abs(epsilon)) <= 2 * G * D,
    )
)
sizes = norm(error) * norm(w - z)
noise.have(norm(error) <= 2 * G)
noise.have(abs(epsilon) <= sizes)
noise.have(sizes <= 2 * G * D)
noise.have(abs(epsilon) <= 2 * G * D)
noise.have(has_mean(random_noise))
noise.have(
    almost_surely(eq(conditional(random_noise, i)(omega), 0)),
    by=cite("take-out-known", X=g, Y=function(omega, z - w), Z=function(omega, -inner(grad(R, w), z - w)), c=G, k=i),
)
noise.chain(E(abs(epsilon))).eq(E(abs(inner(error, w - z)))).le(E(sizes)).le(2 * G * D)
