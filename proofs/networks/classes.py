"""Two facts about L² that follow from its inner product."""

from verify.symbolic import (
    E,
    Lemma,
    Reals,
    all_of,
    almost_surely,
    cite,
    class_of,
    eq,
    function,
    norm,
    omega,
    real,
    square_integrable,
)

from ..definitions import H
from .definitions import v

X, Y, Z = H.random("X"), H.random("Y"), Reals.random("Z")
c = real("c")

class_linear = Lemma("class-linear", "Taking the class in L² is linear")
class_linear.assume(square_integrable(X), square_integrable(Y))
mixture = function(omega, X(omega) + c * Y(omega))
class_linear.claim(all_of(square_integrable(mixture), eq(class_of(mixture), class_of(X) + c * class_of(Y))))

l2_monotone = Lemma("l2-monotone", "The norm of L² is monotone")
l2_monotone.assume(square_integrable(X), square_integrable(Z), eq(v, class_of(X)))
l2_monotone.assume(c >= 0, almost_surely(norm(X(omega)) <= c * Z(omega)))
l2_monotone.claim(norm(v) <= c * norm(class_of(Z)))
room = c**2 * Z(omega) ** 2 - norm(X(omega)) ** 2
l2_monotone.have(almost_surely(room >= 0))
l2_monotone.have(E(room) >= 0, by=cite("mean-monotone", Z=function(omega, room)))
l2_monotone.have(norm(class_of(X)) ** 2 <= c**2 * norm(class_of(Z)) ** 2)
