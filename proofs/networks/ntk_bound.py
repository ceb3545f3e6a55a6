"""Erratum 10. The events {label = 0}, …, {label = d − 1} are disjoint, and stand for d data points.

Any d disjoint events of positive probability can be written so. Infinite data has such events for every d.
"""

from verify.symbolic import (
    UC,
    E,
    Lemma,
    P,
    Reals,
    adjoint,
    all_of,
    almost_surely,
    cite,
    class_of,
    eq,
    forall,
    function,
    has_mean,
    inner,
    jacobian,
    member,
    natural,
    norm,
    omega,
    square_integrable,
)

from ..definitions import H
from .definitions import (
    AT_POINT,
    K_N,
    D,
    K_hat,
    eta,
    lambda_N,
    network,
    open_domain,
    pushed,
    regular_network,
    theta,
)
from .events import at_i, d, i, label, restricted, shares
from .lemma26 import acts, at_theta

chi, e = Reals.random("chi"), H.vector("e")
J, change, weight = jacobian(network, theta), pushed(theta, eta), K_hat(omega) ** 2
conditioned = (*regular_network, open_domain, member(theta, D), UC(network, lambda_N, on=D))
setting = {"lambda_N": lambda_N} | AT_POINT

probe = function(omega, chi(omega) * e)
test, mass, share = class_of(probe), E(chi(omega)), E(chi(omega) * weight)

is_event = almost_surely(eq(chi(omega) ** 2, chi(omega)))

flag = Lemma("event-class", "A unit vector on an event, as a point of L²")
flag.assume(eq(norm(e), 1), is_event, has_mean(chi))
flag.claim(all_of(square_integrable(probe), eq(norm(test) ** 2, mass)))
flag.have(almost_surely(chi(omega) >= 0))
flag.have(almost_surely(norm(probe(omega)) <= chi(omega)))
flag.have(has_mean(probe))
flag.have(almost_surely(abs(chi(omega) ** 2) <= chi(omega)))
flag.have(has_mean(function(omega, chi(omega) ** 2)))
flag.have(eq(E(chi(omega) ** 2), mass))

on_event = (*conditioned, eq(norm(e), 1), is_event, mass > 0, has_mean(function(omega, chi(omega) * weight)))
one_event = cite(flag, chi=chi, e=e)

paired = Lemma("ntk-pairing", "The Jacobian, paired with a unit vector on one event")
paired.assume(*on_event)
paired.claim(2 * lambda_N * inner(J(eta), test) <= share * norm(eta) ** 2 + lambda_N**2 * mass)

a = change(omega)
spare = weight * norm(eta) ** 2 + lambda_N**2 - 2 * lambda_N * inner(a, e)
paired.have(almost_surely(chi(omega) >= 0))
paired.have(almost_surely(norm(a) <= norm(eta) * K_hat(omega)))
paired.have(almost_surely(norm(a) ** 2 <= norm(eta) ** 2 * weight))
paired.have(almost_surely(spare >= norm(a - lambda_N * e) ** 2))
paired.have(almost_surely(spare >= 0))
paired.have(almost_surely(chi(omega) * spare >= 0))
paired.have(all_of(square_integrable(change), acts), by=at_theta)
paired.have(square_integrable(probe), by=one_event)
paired.have(has_mean(function(omega, inner(a, probe(omega)))), by=cite("mean-product", X=change, Y=probe))
paired.have(E(chi(omega) * spare) >= 0, by=cite("mean-monotone", Z=function(omega, chi(omega) * spare)))
paired.have(eq(inner(J(eta), test), inner(class_of(change), test)))

tested = Lemma("ntk-test", "Conditioning, tested on a unit vector on one event")
tested.assume(*on_event)
tested.claim(lambda_N <= share)
back = adjoint(J)(test)
n = norm(back) ** 2
tested.have(all_of(square_integrable(probe), eq(norm(test) ** 2, mass)), by=one_event)
tested.have(n >= lambda_N * mass)
tested.have(2 * lambda_N * n <= share * n + lambda_N**2 * mass, by=cite(paired, eta=back, chi=chi, e=e, **setting))
tested.have(n > 0)
tested.have(lambda_N * n <= share * n)

squared = function(omega, weight)
event = Lemma("ntk-event", "Conditioning is at most one event's share of K_N²")
event.assume(*conditioned, has_mean(label), E(at_i) > 0)
event.claim(lambda_N <= E(at_i * weight), by="unit-vector")
event.have(has_mean(function(omega, at_i * weight)), by=cite(restricted, label=label, W=squared, i=i))
event.have(almost_surely(eq(at_i**2, at_i)))
event.have(has_mean(function(omega, at_i)), by=cite(restricted, label=label, W=function(omega, 1), i=i))
with event.given(eq(norm(e), 1)):
    event.have(lambda_N <= E(at_i * weight), by=cite(tested, e=e, chi=function(omega, at_i), **setting))

ntk_bound = Lemma(
    "ntk-bound", "λ_N ≤ K_N²/d for d data points, so with infinite data no λ_N > 0 exists and Theorem 7 is empty"
)
ntk_bound.assume(*conditioned, has_mean(label), natural(d), d >= 1)
ntk_bound.assume(forall(i, P(eq(label(omega), i)) > 0, given=[natural(i), i + 1 <= d]))
ntk_bound.claim(lambda_N <= K_N**2 / d)

ntk_bound.have(has_mean(function(omega, at_i * weight)), by=cite(restricted, label=label, W=squared, i=i))
ntk_bound.have(has_mean(function(omega, at_i)), by=cite(restricted, label=label, W=function(omega, 1), i=i))
with ntk_bound.given(natural(i), i + 1 <= d):
    ntk_bound.have(lambda_N <= E(at_i * weight), by=cite(event, label=label, i=i, **setting))
ntk_bound.chain(d * lambda_N).le(E(weight), by=cite(shares, label=label, W=squared, d=d, c=lambda_N)).eq(K_N**2)

NTK_BOUND = (flag, paired, tested, event, ntk_bound)
