"""Formulas from terms, as MathML."""

import pickle
import re
from xml.etree.ElementTree import fromstring

import pytest

from verify.engine import library
from verify.printing import text
from verify.printing.shapes import formula
from verify.report.typeset import links, typeset
from verify.terms import REAL, Map, Op, Term, as_term
from verify.terms.build import elementary, function, integral, norm, variable

a, b, c, t = map(variable, "abct")
x = variable("x_", Map(REAL, REAL))
SHORT = {"mrow": "", "math": "", "p": ""}


def outline(element):
    """Such as mfrac[a, b]."""
    if not len(element) and element.tag != "p":
        return element.text or ""
    parts = [outline(child) + (child.tail or "") for child in element]
    return (element.text or "") + "".join(parts) if element.tag in SHORT else f"{element.tag}[{', '.join(parts)}]"


def parsed(term):
    return fromstring(f"<p>{typeset(formula(term)).replace('<wbr>', '')}</p>")


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ((a + b) / (2 * c) <= 1, "mfrac[a+b, 2·c] ≤ 1"),
        ((a / b) ** (c + 1), "msup[(mfrac[a, b]), c+1]"),
        (a - (b - c), "a − (b−c)"),
        ((a**b) ** c, "msup[(msup[a, b]), c]"),
        ((-as_term(1) / 3) ** 2, "msup[(mfrac[−1, 3]), 2]"),
        (elementary("sqrt", a + b) * norm(c), "msqrt[a+b]·|c|"),
        (variable("K_F") ** 2 * variable("step_size"), "msubsup[K, F, 2]·step_size"),
        (integral(function(t, t + a), as_term(0), b), "msubsup[∫, 0, b] (t+a) dt"),
        (Term(Op.SUM, (function(t, x(t + 1)), as_term(0), b)), "munderover[∑, t=0, b] msub[x, t+1]"),
        (x(0) + variable("x_0"), "x[0] + msub[x, 0]"),
    ],
)
def test_shapes_follow_the_term(term, expected):
    assert outline(parsed(term)) == expected


@pytest.mark.parametrize("name", ["<script>alert(1)</script>", "\x02fa\x1fb\x03", "&amp;\"'", ")]^*", "₁_"])
def test_a_name_stays_text(name):
    element = parsed(variable(name) / 2)
    assert len(element.findall(".//mfrac")) == 1
    assert all(part.tag.startswith("m") for part in element.findall(".//*"))


def test_a_long_bracket_can_wrap_and_a_short_one_cannot():
    total = sum((variable(f"a_{n}") * b for n in range(12)), c)
    assert len(parsed(norm(total) ** 2).findall("math")) == 13
    assert len(parsed(norm(a + b) ** 2).findall("math")) == 1


def test_no_letter_of_the_library_is_lost():
    for lemma in library():
        for term in lemma.claim, *(hypothesis.formula for hypothesis in lemma.hypotheses):
            shown = "".join(parsed(term).itertext())
            assert re.findall("[A-Za-zα-ω]", shown) == re.findall("[A-Za-zα-ω]", text(term))


def test_a_formula_is_its_text_and_survives_pickling():
    copy = pickle.loads(pickle.dumps(formula(a / b <= c)))
    assert copy == "a/b ≤ c"
    assert "<mfrac>" in typeset(copy)


def test_a_step_that_goes_on_from_the_last_drops_its_left_side():
    first, second, alone, plain = links([formula(a <= b), formula(b < c), formula(a < c), "c < t"])
    assert (bool(first[0]), first[1], second[0], second[1], alone, plain) == (True, "≤", (), "<", None, None)
