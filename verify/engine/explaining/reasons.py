"""Why a hypothesis holds at a counterexample. A reason states only what is computed here or by the certifier."""

import time
from contextlib import suppress

from flint import fmpq

from verify.certifier import NotCertified, Sequence, bounds, on_outcomes, sets
from verify.certifier.description import number_text, value_text
from verify.certifier.evaluation import Scope
from verify.certifier.indices import is_over_naturals, solutions
from verify.certifier.recognition import opened
from verify.engine.explaining.accepted import is_shown, shown_property
from verify.engine.explaining.functions import BY_PROPERTY, DIGITS, Derivatives, boxes_text
from verify.printing import text
from verify.printing.shapes import formula as shaped
from verify.terms import Goal, Op, Operator, Space, Term, as_term, is_opaque, substitute, unnamed
from verify.terms.build import conjuncts, infimum
from verify.terms.ops import RELATIONS

CHECKED = "the certifier checked it rigorously for this instance"
FIRST_INDICES = 3
CLOSE_DIGITS = 40  # for sides that would otherwise look alike


def reasons(goal: Goal, case: Goal, scope: Scope, deadline: float) -> tuple[tuple[str, str], ...]:
    """Each hypothesis of the accepted case, and why it holds. One about chance is given as its author wrote it."""
    written = tuple(part for hypothesis in goal.hypotheses for part in conjuncts(hypothesis))
    restated = on_outcomes(Goal(written, goal.conclusion), scope.instance.outcomes).hypotheses
    sources: dict[Term, list[Term]] = {}
    for source, each in zip(written, restated, strict=False):  # the outcomes' own hypotheses follow
        for part in conjuncts(each):
            sources.setdefault(part, []).append(source)
    said: dict[Term, list[str]] = {}
    for part in dict.fromkeys(case.hypotheses):
        if part.op in (Op.MEMBER, Op.DEFINED) and part.args[-1].op is Op.WHOLE:
            continue  # left by unfolding a property, and says nothing
        for source in sources.get(part, [part]):
            why = _of_chance(opened(source)[2]) if source is not part else None
            said.setdefault(source, []).append(why or (reason(scope, part) if time.monotonic() < deadline else CHECKED))
    return tuple((shaped(source), "; ".join(dict.fromkeys(whys))) for source, whys in said.items())


def _of_chance(formula: Term) -> str | None:
    if formula.op is Op.MEASURABLE:
        return "it is the same on outcomes that cannot be told apart at that time"
    if formula.op is Op.HAS_MEAN or formula.data == "square-integrable":
        return "there are finitely many outcomes, and it is defined at each"
    return "it is defined at each outcome" if formula.op is Op.DEFINED else None


def reason(scope: Scope, hypothesis: Term) -> str:
    """The certifier must have found the hypothesis true."""
    with suppress(NotCertified):  # a part that the certifier had no need to evaluate
        return _particular(scope, hypothesis) or CHECKED
    return CHECKED


def _particular(scope: Scope, formula: Term) -> str | None:
    match formula.op, formula.args:
        case op, _ if op in RELATIONS:
            return _comparison(scope, formula)
        case Op.NATURAL, (number,):
            return _equation(scope, number)
        case Op.DEFINED, (value,) if isinstance(value.sort, Space | Operator):
            return f"its value is {_value(scope, value)}"
        case Op.DEFINED, (value,) if value.op is Op.NAMED:
            return "by definition"
        case Op.DEFINED, (value,) if value.op is Op.AT:
            return _equation(scope, value.args[1])
        case Op.MEMBER, (point, region):
            return f"{_equation(scope, point)}, and {_region(scope, region)}"
        case Op.SUBSET, (smaller, larger):
            return f"{_region(scope, smaller)}, and {_region(scope, larger)}"
        case Op.HAS, _:
            return _property(scope, formula)
        case Op.OR, parts:
            return next((f"{text(part)}: {reason(scope, part)}" for part in parts if is_shown(scope, part)), None)
        case Op.FORALL, _ if is_over_naturals(formula):
            return _for_each_index(scope, formula)
        case Op.FORALL, _ if (statement := shown_property(scope, formula)) is not None:
            return f"{text(statement)}: {reason(scope, statement)}"
        case Op.FORALL, _:
            return "the certifier showed it for all values at once, without sampling"
    return None


def _value(scope: Scope, term: Term, digits: int = DIGITS) -> str:
    return value_text(term, scope.matrix(term), digits)


def _equation(scope: Scope, term: Term) -> str:
    name, value = text(term), _value(scope, term)
    return value if name == value else f"{name} {value}" if value.startswith("≈") else f"{name} = {value}"


def _comparison(scope: Scope, formula: Term) -> str:
    left, right = (_value(scope, side) for side in formula.args)
    if left == right and "≈" in left and formula.op is not Op.EQ:
        left, right = (_value(scope, side, CLOSE_DIGITS) for side in formula.args)
    if "≈" in left + right:
        return f"the left side is {left}, and the right side is {right}"
    return f"{left} {formula.op.value} {right}"


def _region(scope: Scope, region: Term) -> str:
    plain = unnamed(region)
    if plain.op is Op.BALL:
        return f"the ball has centre {_value(scope, plain.args[0])} and radius {_value(scope, plain.args[1])}"
    if plain.op is Op.SEGMENT:
        return f"the segment runs from {_value(scope, plain.args[0])} to {_value(scope, plain.args[1])}"
    sign = "=" if plain.op in (Op.VARIABLE, Op.WHOLE) else "⊂"
    return f"{text(region)} {sign} {boxes_text(sets.enclosure(scope, region))}"


def _property(scope: Scope, statement: Term) -> str | None:
    subject = statement.args[0]
    match statement.data, statement.args[1:]:
        case name, (*constants, _) if name in BY_PROPERTY:
            found = BY_PROPERTY[name](Derivatives(scope, statement))
            values = (_equation(scope, c) if c.free else f"the constant is {_value(scope, c)}" for c in constants)
            return ", and ".join([found, *values])
        case "differentiable" | "continuously differentiable" | "continuous", _ if is_opaque(subject):
            f = scope.function(subject)
            if all(len(profile.pieces) == 1 for profile in f.profiles):
                return "its formula is smooth"
            return "its pieces meet with equal values" + " and slopes" * (not f.has_kink)
        case "subgradient", (point, slope, _):
            return _subgradient(scope, subject, point, slope)
        case "closed set" | "nonempty set" | "proximinal", _:
            return _region(scope, subject)
        case "bounded below", _:
            return _equation(scope, infimum(subject))
        case "minimizer", (point, _):
            return f"{_equation(scope, subject(point))}, and the exact lower bound on its values is no less"
        case "convex set" | "bounded set", _:
            return _region(scope, subject)
        case "self-adjoint", _:
            return f"{_equation(scope, subject)}, which is its own transpose"
        case "positive semidefinite", _:
            return f"{_equation(scope, subject)}, which is symmetric and has no negative eigenvalue"
        case "coercive", (constant,):
            least = _value(scope, constant)
            return f"{_equation(scope, subject)}, whose symmetric part has no eigenvalue below {least}"
    return None


def _subgradient(scope: Scope, subject: Term, point: Term, slope: Term) -> str:
    f, at = scope.function(subject), f"{_equation(scope, point)} and {_equation(scope, slope)}"
    with suppress(NotCertified):
        if bounds.is_subgradient(f, scope.vector(point), scope.vector(slope)):
            pairs = map(bounds.sided_slopes, f.profiles, scope.vector(point))
            sides = [[number_text(x, DIGITS) for x in pair] for pair in pairs]
            box = " × ".join(f"{{{a}}}" if a == b else f"[{a}, {b}]" for a, b in sides)
            return f"{at}; {text(subject)} is convex, and its slopes there are {box}"
    return f"{at}; the certifier showed the subgradient inequality at all points at once"


def _for_each_index(scope: Scope, formula: Term) -> str | None:
    variables, guards, body = opened(formula)
    parts = list(conjuncts(body))
    if len(variables) != 1 or any(part.op not in (*RELATIONS, Op.HAS, Op.MEMBER) for part in parts):
        return None
    (k,) = variables
    if all(part.op is Op.EQ and _is_the_rule(scope, k, part) for part in parts):
        return "by construction: the sequence is defined by this recurrence"
    first = [
        f"{' and '.join(reason(scope, substitute(part, {k: as_term(n)})) for part in parts)} at {text(k)} = {n}"
        for n in range(FIRST_INDICES)
        if all(is_shown(scope.binding({k: (fmpq(n),)}), guard) for guard in guards)
    ]
    return "; ".join([*first, f"the certifier showed it for every {text(k)}"])


def _is_the_rule(scope: Scope, k: Term, equation: Term) -> bool:
    for x, sequence in scope.instance.values.items():
        if isinstance(sequence, Sequence) and (rule := sequence.rule):
            following = x(rule.index + rule.offset if rule.offset else rule.index)
            if (following, rule.value) in solutions(substitute(equation, {k: rule.index})):
                return True
    return False
