"""The functions that a script may need. It gets only those that it uses."""

import re

from verify.terms.ops import ELEMENTARY_NAMES

SYMPY_NAMES = (
    *("Abs", "Dummy", "Matrix", "Max", "Min", "N", "Piecewise", "Rel", "S"),
    *("integrate", "pi", "piecewise_fold", "solve", *ELEMENTARY_NAMES),
)

# Each comes before those that it uses.
FUNCTIONS = {
    "check": """
def check(statement, holds, how="holds"):
    print(f"{how if holds else 'NOT CONFIRMED'}: {statement}")
    if not holds:
        raise SystemExit(1)
""",
    "sequence": """
def sequence(terms, following):
    def term(k):
        while len(terms) <= k:
            terms.append(following(S(len(terms))))
        return terms[k]
    return term
""",
    "least_slope": '''
def least_slope(function, point):
    """Of a convex sum of piecewise quadratics in single coordinates: the subgradient that is nearest to zero."""
    t, slopes = Dummy(real=True), Matrix([point])
    for i, x in enumerate(Matrix([point])):
        u = Matrix([point])
        u[i] = t
        slope = piecewise_fold(S(function(u if len(u) > 1 else t)).rewrite(Piecewise)).diff(t)
        near = S(10) ** -100  # the slope is linear on each side, so two values give its limit
        below, above = (2 * slope.subs(t, x + h) - slope.subs(t, x + 2 * h) for h in (-near, near))
        slopes[i] = below if sign(below) > 0 else above if sign(above) < 0 else 0
    return slopes if len(slopes) > 1 else slopes[0]
''',
    "has_no_kink": """
def has_no_kink(function, dimension):
    u = [Dummy(real=True) for _ in range(dimension)]
    return not Matrix([function(Matrix(u) if dimension > 1 else u[0])]).has(Abs)
""",
    "jacobian": """
def jacobian(function, point):
    coordinates = list(Matrix([point]))
    u = [Dummy(real=True) for _ in coordinates]
    rows = Matrix([function(Matrix(u) if len(u) > 1 else u[0])]).jacobian(u).subs(list(zip(u, coordinates)))
    return rows if len(rows) > 1 else rows[0]
""",
    "integral": """
def integral(function, lower, upper):
    t = Dummy(real=True)
    value = Matrix([function(t)]).applyfunc(lambda entry: integrate(piecewise_fold(entry), (t, lower, upper)))
    return value if len(value) > 1 else value[0]
""",
    "operator_norm": """
def operator_norm(matrix):
    with mpmath.workdps(200):
        return N(max(mpmath.svd_r(mpmath.matrix(N(matrix, 200).tolist()), compute_uv=False)), 200)
""",
    "on_segment": """
def on_segment(point, start, end):
    return sign(Matrix([point - start]).norm() + Matrix([end - point]).norm() - Matrix([end - start]).norm()) == 0
""",
    "nearest_in_boxes": '''
def nearest_in_boxes(point, boxes):
    """Each coordinate is moved into its interval. Of several boxes the nearest is taken."""
    def moved(x, low, high):
        return low if low is not None and sign(x - low) < 0 else high if high is not None and sign(x - high) > 0 else x
    found = [Matrix([moved(x, *side) for x, side in zip(Matrix([point]), box)]) for box in boxes]
    best = min(found, key=lambda u: N((u - Matrix([point])).norm(), 200))
    return best if len(best) > 1 else best[0]
''',
    "prox": '''
def prox(function, step, point):
    """For a sum of piecewise quadratics in single coordinates: the best of their knots and stationary points."""
    t, best = Dummy(real=True), Matrix([point])
    for i in range(len(best)):
        u = best.copy()
        u[i] = t
        cost = step * function(u if len(u) > 1 else t) + (t - best[i]) ** 2 / 2
        pieces = piecewise_fold(cost.rewrite(Piecewise))
        zeros = [each.lhs - each.rhs for each in pieces.atoms(Rel)]
        zeros += [q.diff(t) for q, _ in (pieces.args if pieces.is_Piecewise else [(pieces, True)])]
        best[i] = min((x for zero in zeros for x in solve(zero, t)), key=lambda x: N(cost.subs(t, x), 200))
    return best if len(best) > 1 else best[0]
''',
    "is_bounded": """
def is_bounded(boxes):
    return all(end is not None for box in boxes for side in box for end in side)
""",
    "points": '''
def points(dimension, boxes=None):
    """A few, moved into the boxes if there are any."""
    line, found = [S(-3), S(-1) / 2, S(0), S(1) / 3, S(1), S(5) / 2], []
    for box in boxes or [[(None, None)] * dimension]:
        for i in range(len(line)):
            u = [line[(i * (j + 1) + j) % len(line)] for j in range(dimension)]
            u = [x if low is None else Max(x, low) for x, (low, _) in zip(u, box)]
            u = [x if high is None else Min(x, high) for x, (_, high) in zip(u, box)]
            found.append(Matrix(u) if dimension > 1 else u[0])
    return [u for u in found if boxes is None or in_boxes(u, boxes)]
''',
    "in_boxes": """
def in_boxes(point, boxes):
    def inside(x, low, high):
        return (low is None or sign(x - low) >= 0) and (high is None or sign(high - x) >= 0)
    return any(all(inside(x, *side) for x, side in zip(Matrix([point]), box)) for box in boxes)
""",
    "is_natural": """
def is_natural(x):
    return sign(x - N(x, 200).round()) == 0 and sign(x) >= 0
""",
    "sign": '''
def sign(x):
    """Exact for a fraction. Anything else is zero if its first 150 decimals are."""
    x = S(x)
    if not x.is_Rational and abs(x := N(x, 200)) < S(10) ** -150:
        return 0
    return bool(x > 0) - bool(x < 0)
''',
}

RESERVED = frozenset(
    {*SYMPY_NAMES, *FUNCTIONS, "mpmath", "left", "right", "abs", "all", "any", "bool", "int", "len", "list", "map"}
    | {"max", "min", "print", "range", "sum", "zip", "SystemExit"}
)


def preamble(used: set[str]) -> str:
    """The imports and functions for a script that uses these names."""
    used, functions = set(used), []
    for name, source in FUNCTIONS.items():
        if name in used:
            functions.append(source)
            used.update(re.findall(r"\w+", source))
    imports = "import mpmath\n" * ("mpmath" in used)
    imports += f"from sympy import {', '.join(sorted(used.intersection(SYMPY_NAMES)))}\n"
    return "\n".join([imports, *functions])
