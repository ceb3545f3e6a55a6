from verify.symbolic import (
    Lemma,
    all_of,
    bounded_below,
    cite,
    differentiable,
    eq,
    function,
    grad,
    inf,
    inner,
    minimizer,
    norm,
    real,
    segment,
    subset,
)

from ..definitions import H, f

D = H.subset("D")
x_star, y = H.vectors("x_star y")
t = real("t")

minimum_value = Lemma("minimum-value", "A minimum is the infimum", standard=True)
minimum_value.assume(minimizer(x_star, f))
minimum_value.claim(all_of(bounded_below(f), eq(inf(f), f(x_star))), by=cite("infimum", f=f, c=f(x_star)))

optimality = Lemma("optimality", "No direction descends from a minimizer", standard=True)
optimality.assume(minimizer(x_star, f, on=D), differentiable(f), subset(segment(x_star, y), D))
optimality.claim(
    inner(grad(f, x_star), y - x_star) >= 0,
    by=cite("one-sided-derivative", phi=function(t, -f(x_star + t * (y - x_star))), a=0, b=1),
)

fermat = Lemma("fermat", "The gradient vanishes at a minimizer", standard=True)
fermat.assume(minimizer(x_star, f), differentiable(f))
fermat.claim(eq(grad(f, x_star), 0))
fermat.have(norm(grad(f, x_star)) ** 2 <= 0, by=cite(optimality, y=x_star - grad(f, x_star)))

MINIMIZERS = (minimum_value, optimality, fermat)
