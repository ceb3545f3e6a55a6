"""The script of one counterexample."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from flint import ctx

from verify.certifier import WAVES, Counterexample, Function, Functions, Profile, Region, Sequence
from verify.certifier.numbers import PRECISION, Number
from verify.certifier.truth import scope_of
from verify.printing import text
from verify.script.expressions import Expressions, Untranslatable, matrix, number, tidy, vector
from verify.script.preamble import preamble
from verify.script.statements import SIGNS, Statements
from verify.terms import Goal, Term, substitute
from verify.terms.ops import RELATIONS

HEADING = '"""A counterexample. Run it with Python, SymPy and mpmath: it exits with 0 if it checks out."""\n\n'
SAMPLED = "holds at the points tried"


def script(found: Counterexample) -> str:
    with ctx.workprec(PRECISION):
        statements = Statements(scope_of(found.instance))
        given = [line for variable in found.instance.values for line in _given(variable, statements.values)]
        checks = [_hypothesis(each, statements) for each in dict.fromkeys(found.case.hypotheses)]
        ending = _conclusion(found.case, statements)
    blocks = [[*given, *statements.values.definitions], checks, ending]
    body = "\n\n".join("\n".join(block) for block in blocks if block) + "\n"
    used = {node.id for node in ast.walk(ast.parse(body)) if isinstance(node, ast.Name)}
    return f"{HEADING}{preamble(used)}\n\n{body}"


def _given(variable: Term, values: Expressions) -> Iterator[str]:
    name = values.name(variable)
    match values.instance.values[variable]:
        case Function() as f:
            yield tidy(f"{name} = {_function(f)}")
        case Functions(members):
            yield tidy(f"{name} = lambda k: [{', '.join(map(_function, members))}][min(k, {len(members) - 1})]")
        case Region(boxes):
            sides = [[", ".join("None" if x is None else number(x) for x in side) for side in box] for box in boxes]
            listed = ", ".join(f"[{', '.join(f'({side})' for side in box)}]" for box in sides)
            yield tidy(f"{name} = [{listed}]") + "  # a union of boxes"
        case Sequence() as sequence:
            start = [vector(list(map(number, term))) for term in sequence.start]
            yield tidy(f"{name} = sequence([{', '.join(start)}], {_following(sequence, start, values)})")
        case _:
            yield tidy(f"{name} = {matrix(values.scope.matrix(variable))}")


def _function(f: Function) -> str:
    points = ["u"] if len(f.profiles) == 1 else [f"u[{i}]" for i in range(len(f.profiles))]
    parts = [_profile(profile, t) for profile, t in zip(f.profiles, points, strict=True)]
    return f"lambda u: {vector([_combination(list(zip(row, parts, strict=True))) for row in f.mixing])}"


def _following(sequence: Sequence, start: list[str], values: Expressions) -> str:
    """The term at an index beyond those that are listed."""
    if (rule := sequence.rule) is None:
        return f"lambda k: {start[-1]}"
    k, value = values.bound(rule.index, rule.value)
    shifted = substitute(value, {k: k - rule.offset}) if rule.offset else value
    if rule.allows_kinks:
        return f"lambda {values.name(k)}: least_slope({values.value(shifted.args[0])}, {values.exact(shifted.args[1])})"
    return f"lambda {values.name(k)}: {values.exact(shifted)}"


def _combination(terms: list[tuple[Number, str]]) -> str:
    kept = [f"({code})" if c == 1 else f"{number(c)} * ({code})" if code else number(c) for c, code in terms if c != 0]
    return " + ".join(each if each != "()" else "S(1)" for each in kept) or "S(0)"


def _profile(profile: Profile, t: str) -> str:
    wave = re.sub(r"\bt\b", t, WAVES[profile.wave].text.replace("²", "**2"))
    pieces = [
        (_combination([(a, f"{t}**2"), (b, t), (c, "")]), "True" if end is None else f"{t} <= {number(end)}")
        for (_, end), (c, b, a) in replace(profile, kinks=()).pieces
    ]
    spline = pieces[0][0] if len(pieces) == 1 else f"Piecewise({', '.join(f'({q}, {where})' for q, where in pieces)})"
    kinks = [(weight, f"abs({t} - {number(knot)})" if knot != 0 else f"abs({t})") for knot, weight in profile.kinks]
    rest = _combination([*kinks, (profile.amplitude, wave)])
    return " + ".join(part for part in (spline, rest) if part != "S(0)") or "S(0)"


def _hypothesis(formula: Term, statements: Statements) -> str:
    statements.sampled = False
    try:
        condition = tidy(statements.condition(formula))
    except Untranslatable:
        return _unchecked(formula)
    if condition == "True":
        return f"print({f'holds by construction: {text(formula)}'!r})"
    return f"check({text(formula)!r}, {condition}{f', {SAMPLED!r}' * statements.sampled})"


def _conclusion(case: Goal, statements: Statements) -> list[str]:
    claim, lines = case.conclusion, []
    try:
        if claim.op in RELATIONS:
            for name, side in zip(("left", "right"), claim.args, strict=True):
                lines.append(tidy(f"{name} = {statements.values.exact(side)}"))
            lines.append('print(f"left  = {N(left, 30)}\\nright = {N(right, 30)}")')
            size = "(left - right).norm()" if statements.values.size(claim.args[0]) > 1 else "left - right"
            broken = f"not sign({size}) {SIGNS[claim.op]} 0"
        else:
            broken = tidy(f"not {statements.decided(claim)}")
    except Untranslatable:
        return [_unchecked(claim), "raise SystemExit(2)"]
    return [*lines, f"check({text(claim)!r}, {broken}, 'is false')"]


def _unchecked(formula: Term) -> str:
    return f"print({f'not checked here: {text(formula)}'!r})"
