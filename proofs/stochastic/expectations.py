"""General facts about expectations and probabilities."""

from verify.symbolic import (
    E,
    Lemma,
    P,
    Reals,
    all_of,
    almost_surely,
    cite,
    conditional,
    convex,
    differentiable,
    eq,
    exp,
    function,
    has_mean,
    implies,
    log,
    omega,
    reals,
)

from ..definitions import H, f

V = H.random("V")
X, Y, Z = (Reals.random(name) for name in "XYZ")
x, y, z = X(omega), Y(omega), Z(omega)
a, b, k, s, delta = reals("a b k s delta")

markov = Lemma("markov", "Markov's inequality")
markov.assume(has_mean(X), almost_surely(x >= 0), a > 0)
markov.claim(P(x >= a) <= E(x) / a)

chernoff = Lemma("chernoff", "Markov's inequality for an exponential")
chernoff.assume(has_mean(X), has_mean(function(omega, exp(s * x))), s >= 0)
chernoff.claim(P(x <= a) >= 1 - E(exp(s * x)) / exp(s * a))
with chernoff.given(x > a):
    chernoff.have(exp(s * a) <= exp(s * x), by=cite("exp-increasing", x=s * a, y=s * x))

tail_bound = Lemma("tail-bound", "A bound with probability 1 − δ, from an exponential moment")
tail_bound.assume(has_mean(X), s >= 0, E(exp(s * x)) <= exp(b), delta > 0, eq(s * a, b + log(1 / delta)))
tail_bound.claim(P(x <= a) >= 1 - delta, by=cite(chernoff, X=X, s=s, a=a))
(
    tail_bound.chain(exp(s * a))
    .eq(exp(b + log(1 / delta)))
    .eq(exp(b) * exp(log(1 / delta)), by=cite("exp", a=b, b=log(1 / delta)))
    .eq(exp(b) / delta)
)
tail_bound.have(E(exp(s * x)) / exp(s * a) <= delta)

likelier = Lemma("event-monotone", "A consequence of an event is at least as likely")
likelier.assume(almost_surely(implies(x <= a, y <= b)))
likelier.claim(P(x <= a) <= P(y <= b))

jensen_mean = Lemma("jensen-mean", "Jensen's inequality for a differentiable function")
jensen_mean.assume(convex(f), differentiable(f), has_mean(V), has_mean(function(omega, f(V(omega)))))
jensen_mean.claim(f(E(V(omega))) <= E(f(V(omega))))

jensen_exp = Lemma("jensen-exp", "Jensen's inequality for exp")
jensen_exp.assume(has_mean(X), has_mean(Z), almost_surely(exp(x) <= z))
jensen_exp.claim(exp(E(x)) <= E(z))
jensen_exp.have(almost_surely(exp(E(x)) * (1 + x - E(x)) <= z))

below_log = Lemma("below-log", "Taking the log of an inequality")
below_log.assume(exp(a) <= b)
below_log.claim(all_of(b > 0, a <= log(b)))
below_log.have(log(exp(a)) <= log(b), by=cite("log-tangent", x=b, y=exp(a)))

jensen_log = Lemma("jensen-log", "Jensen's inequality for log")
jensen_log.assume(has_mean(Z), has_mean(function(omega, log(z))), almost_surely(z > 0))
jensen_log.claim(all_of(E(z) > 0, E(log(z)) <= log(E(z))))
jensen_log.have(almost_surely(exp(log(z)) <= z))
jensen_log.have(exp(E(log(z))) <= E(z), by=cite(jensen_exp, X=function(omega, log(z)), Z=Z))
jensen_log.have(E(z) > 0)
jensen_log.have(E(log(z)) <= log(E(z)), by=cite(below_log, a=E(log(z)), b=E(z)))

renamed = Lemma("same-noise", "What equals a bounded, centred variable is bounded and centred")
renamed.assume(almost_surely(eq(y, x)), has_mean(X))
renamed.assume(almost_surely(abs(x) <= a), almost_surely(eq(conditional(X, k)(omega), 0)))
renamed.claim(
    all_of(almost_surely(abs(y) <= a), almost_surely(eq(conditional(Y, k)(omega), 0))),
    by=cite("same-random", X=X, Y=Y, k=k),
)
