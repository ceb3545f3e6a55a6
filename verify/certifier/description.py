"""An instance as text that can be checked on paper."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from flint import arb, ctx, fmpq

from verify.certifier.instance import WAVES, Function, Functions, Instance, Profile, Region, Sequence
from verify.certifier.intervals import Box, Interval, is_point
from verify.certifier.matrices import Matrix, entries
from verify.certifier.numbers import PRECISION, NotCertified, Number, Surd
from verify.certifier.truth import scope_of
from verify.printing import text
from verify.terms import Goal, Op, Operator, Space, Term

SHOWN_DIGITS = 20
MAX_DENOMINATOR = 100  # beyond it, a terminating fraction is shown as a decimal
MAX_DECIMALS = 30
MAX_SHOWN_BITS = 128  # a fraction with a longer denominator is rounded

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def describe(goal: Goal, instance: Instance) -> tuple[tuple[str, str], ...]:
    """The spaces, functions, sets, operators, points and constants, then the defined symbols and infima."""
    subterms = dict.fromkeys(t for formula in (*goal.hypotheses, goal.conclusion) for t in formula.subterms())
    free = frozenset().union(goal.conclusion.free, *(hypothesis.free for hypothesis in goal.hypotheses))
    lines = [(space.name, "ℝ" if n == 1 else f"ℝ^{n}") for space, n in instance.dimensions.items()]
    for variable, value in instance.values.items():
        if isinstance(value, Function):
            lines.append((variable.name, _function(value)))
        elif isinstance(value, Functions):
            later = ", and so on without change"
            members = [(text(variable(m)), _function(f)) for m, f in enumerate(value.start)]
            lines += [*members[:-1], (members[-1][0], members[-1][1] + later)]
        elif isinstance(value, Region):
            lines.append((variable.name, " ∪ ".join(map(_box, dict.fromkeys(value.boxes)))))
        elif isinstance(value, Sequence):
            lines.append((variable.name.removesuffix("_"), _sequence(variable, value)))
    scope = scope_of(instance)
    shown = [t for t in subterms if t in free] + [t for t in subterms if t.op in (Op.NAMED, Op.INFIMUM)]
    entries_used = (t for t in goal.conclusion.subterms() if t.op is Op.APPLY)
    shown += [t for t in entries_used if isinstance(instance.values.get(t.args[0]), Sequence)]
    shown += [t for t in subterms if t.op is Op.LIMIT]
    for term in shown:
        if not term.free <= free:
            continue
        if isinstance(term.sort, Space | Operator):
            with suppress(NotCertified), ctx.workprec(PRECISION):  # a symbol may be undefined in an unused alternative
                lines.append((text(term), value_text(term, scope.matrix(term))))
        elif term.op is Op.NAMED:
            lines.append((term.name, text(term.args[0])))
    return tuple(dict.fromkeys(lines))


def value_text(term: Term, value: Matrix, digits: int = SHOWN_DIGITS) -> str:
    if len(entries(value)) == 1:
        return number_text(value[0][0], digits)
    if isinstance(term.sort, Operator):
        return _matrix(value)
    return f"({', '.join(number_text(x, digits) for x in entries(value))})"


def number_text(x: Number, digits: int = SHOWN_DIGITS) -> str:
    if isinstance(x, arb):
        wide = x.rel_accuracy_bits() < 4 * digits
        shown = x.str(digits).strip("[]").replace("+/-", "±") if wide else "≈ " + x.str(digits, radius=False)
        return shown.replace("-", "−")
    if isinstance(x, Surd):
        return _combination((c, "" if n == 1 else f"√{n}") for n, c in x.terms)
    if x.q.bit_length() > MAX_SHOWN_BITS:
        return "≈ " + arb(x).str(digits, radius=False).replace("-", "−")
    places = next((k for k in range(MAX_DECIMALS) if (x * 10**k).q == 1), None)
    if x.q <= MAX_DENOMINATOR or places is None:
        return str(x).replace("-", "−")
    figures = str(abs(x) * 10**places).zfill(places + 1)
    return f"{'−' if x < 0 else ''}{figures[:-places]}.{figures[-places:]}"


def _combination(terms: Iterable[tuple[fmpq, str]]) -> str:
    result = ""
    for c, symbol in terms:
        if c == 0:
            continue
        size = number_text(abs(c))
        if symbol and "/" in size:
            size = f"({size})"
        part = size if not symbol else symbol if abs(c) == 1 else f"{size}·{symbol}"
        result += ((" − " if c < 0 else " + ") if result else "−" * (c < 0)) + part
    return result or "0"


def _matrix(rows: Matrix) -> str:
    return "[" + ", ".join(f"[{', '.join(map(number_text, row))}]" for row in rows) + "]"


def _profile(profile: Profile) -> str:
    parts = []
    kinks = [(weight, f"|{_combination([(fmpq(1), 't'), (-knot, '')])}|") for knot, weight in profile.kinks]
    for (low, high), (c, b, a) in replace(profile, kinks=()).pieces:
        formula = _combination([(a, "t²"), (b, "t"), *kinks, (profile.amplitude, WAVES[profile.wave].text), (c, "")])
        above = "" if low is None else f"{number_text(low)} ≤ "
        below = "" if high is None else f" ≤ {number_text(high)}"
        parts.append(f"{formula} if {above}t{below}" if above or below else formula)
    return "; ".join(parts)


def _function(f: Function) -> str:
    if f.mixing == ((1,),):
        return f"t ↦ {_profile(f.profiles[0])}"
    indices = [str(i + 1).translate(_SUBSCRIPTS) for i in range(len(f.profiles))]
    rows = [_combination(zip(row, (f"φ{i}(u{i})" for i in indices), strict=True)) for row in f.mixing]
    where = " and ".join(f"φ{i}(t) = {_profile(p)}" for i, p in zip(indices, f.profiles, strict=True))
    return f"u ↦ {rows[0] if len(rows) == 1 else '(' + ', '.join(rows) + ')'}, where {where}"


def _sequence(x: Term, sequence: Sequence) -> str:
    terms = [value_text(x(0), tuple((entry,) for entry in term)) for term in sequence.start]
    if (rule := sequence.rule) is None:
        return ", ".join([*terms, "and so on without change"])
    following = x(rule.index + rule.offset if rule.offset else rule.index)
    value = text(rule.value)
    if rule.allows_kinks:
        value = "the subgradient of {} at {} that has the least norm".format(*map(text, rule.value.args))
    return ", ".join([*terms, f"{'then ' * bool(terms)}{text(following)} = {value}"])


def _interval(side: Interval) -> str:
    low, high = side
    if is_point(side):
        return f"{{{number_text(low)}}}"
    if low is None and high is None:
        return "ℝ"
    return f"{'(−∞' if low is None else '[' + number_text(low)}, {'∞)' if high is None else number_text(high) + ']'}"


def _box(box: Box) -> str:
    return " × ".join(map(_interval, box))
