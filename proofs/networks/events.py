"""The events {label = 0}, {label = 1}, … are disjoint, so they share out an expectation."""

from verify.symbolic import (
    E,
    Lemma,
    Reals,
    Scalar,
    all_of,
    almost_surely,
    cite,
    eq,
    forall,
    function,
    has_mean,
    indicator,
    natural,
    omega,
    reals,
    summation,
)

label, W = Reals.random("label"), Reals.random("W")
a, c, d, i, j = reals("a c d i j")
at_i, before, through = (indicator(event) for event in (eq(label(omega), i), label(omega) < i, label(omega) < i + 1))
weight = W(omega)

restricted = Lemma("event-mean", "An expectation can be restricted to an event")
restricted.assume(has_mean(label), has_mean(W))
exist = all_of(has_mean(function(omega, at_i * weight)), has_mean(function(omega, before * weight)))
restricted.claim(exist)
for event in (at_i, before):
    restricted.have(almost_surely(abs(event * weight) <= abs(weight)))

next_event = Lemma("event-next", "An event is disjoint from those before it")
next_event.assume(c >= 0)
next_event.claim(indicator(a < i) * c + indicator(eq(a, i)) * c <= indicator(a < i + 1) * c)
next_event.have(indicator(a < i) + indicator(eq(a, i)) <= indicator(a < i + 1))

growth = Lemma("event-growth", "The next event adds its share")
growth.assume(has_mean(label), has_mean(W), almost_surely(weight >= 0))
added = (through - before - at_i) * weight
growth.claim(
    E(before * weight) + E(at_i * weight) <= E(through * weight), by=cite("mean-monotone", Z=function(omega, added))
)
growth.have(added >= 0, by=cite(next_event, a=label(omega), i=i, c=weight))

b = Reals.sequence("b")
steady = Lemma("steady-growth", "A sequence that gains c at each step gains d·c in d steps")
steady.assume(natural(d), forall(i, b[i] + c <= b[i + 1], given=[natural(i), i + 1 <= d]))
steady.claim(b[0] + d * c <= b[d])
steady.chain(d * c).le(summation(b[i + 1] - b[i], (i, 0, d - 1))).eq(b[d] - b[0])

shares = Lemma("event-shares", "Disjoint events share out an expectation")
shares.assume(has_mean(label), has_mean(W), almost_surely(weight >= 0), natural(d))
shares.assume(forall(i, c <= E(at_i * weight), given=[natural(i), i + 1 <= d]))
shares.claim(d * c <= E(weight))


def below(n: Scalar | int) -> Scalar:
    return E(indicator(label(omega) < n) * weight)


shares.have(exist, by=cite(restricted, label=label, W=W, i=i))
shares.have(below(0) >= 0)
shares.have(below(d) <= E(weight))
with shares.given(natural(i), i + 1 <= d):
    shares.have(below(i) + c <= below(i + 1), by=cite(growth, label=label, W=W, i=i))
shares.have(below(0) + d * c <= below(d), by=cite(steady, b_=function(j, below(j)), c=c, d=d))

EVENTS = (restricted, next_event, growth, steady, shares)
