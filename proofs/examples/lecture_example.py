"""The lecture's PL function that is not convex. Its best PL constant is 0.17553…, attained near x = ±2.2017."""

from verify.symbolic import LG, PL, Lemma, Rational, all_of, convex, eq, function, inf, negation, real, sin

x = real("x")

lecture_example = Lemma("lecture-example", "x² + 3 sin² x is smooth and PL, but not convex")
f = lecture_example.define("f", function(x, x**2 + 3 * sin(x) ** 2))
parts = (LG(f, 8), negation(convex(f)), PL(f, Rational("0.1755")), negation(PL(f, Rational("0.1756"))))
lecture_example.claim(all_of(*parts))

lecture_example.have(eq(inf(f), 0))
for part in parts:
    lecture_example.have(part)
