"""On a domain of two numbers, a proof's reading of a random nesting gains nothing from an undefined value.

The documented meaning is evaluated directly. A quantifier passes over a value of its variable that leaves its body
undefined. The kernel's reading is evaluated with both truth values for each undefined relation, since a term such
as t/t can be made to have either.
"""

from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from verify.properties import demanded, granted
from verify.terms import Op, Term
from verify.terms import build as m

LETTERS = a, s, t = [m.variable(name) for name in "ast"]
DOMAIN = 0, 1


def nesting(rng, depth):
    if depth == 0 or rng.random() < 0.1:
        x, y, z = (rng.choice(LETTERS) for _ in "xyz")
        return rng.choice([m.equal, m.unequal])(rng.choice([x, x / y, x / y, x / (y - z)]), rng.choice(DOMAIN))
    p, q = (nesting(rng, depth - step) for step in (1, rng.randint(1, depth)))
    quantified = [Term(op, (x, p)) for op in (Op.FORALL, Op.EXISTS) for x in (s, t)]
    joined = [m.all_of([p, q]), m.any_of([p, q]), m.implies(p, q), m.implies(q, p), m.negation(p)]
    return rng.choice([*joined, *quantified, m.equal(m.indicator(p), rng.choice(DOMAIN))])


def value(term, at, of_event):
    """Of a number, where every division is defined."""
    if term.op is Op.INDICATOR:
        return int(of_event(term.args[0]))
    if not term.args:
        return at[term] if term.op is Op.VARIABLE else int(term.data)
    left, right = (value(part, at, of_event) for part in term.args)
    return left - right if term.op is Op.SUB else left / right


def holds(relation, at, of_event=None):
    left, right = (value(side, at, of_event) for side in relation.args)
    return (left == right) == (relation.op is Op.EQ)


def documented(formula, at, levels):
    """True, False, (n,) if it is undefined through the variable of the nth quantifier alone, or (0,)."""

    def denied(found):
        return not found if isinstance(found, bool) else found

    def every(found):
        blames = set(found) - {True}
        return False if False in blames else True if not blames else blames.pop() if len(blames) == 1 else (0,)

    match formula.op, formula.args:
        case Op.NOT, (part,):
            return denied(documented(part, at, levels))
        case Op.AND, parts:
            return every([documented(part, at, levels) for part in parts])
        case Op.OR, parts:
            return denied(every([denied(documented(part, at, levels)) for part in parts]))
        case Op.IMPLIES, (premise, conclusion):
            return documented(m.any_of([m.negation(premise), conclusion]), at, levels)
        case Op.EXISTS, (x, body):
            return denied(documented(m.forall([x], m.negation(body)), at, levels))
        case Op.FORALL, (x, body):
            level = max(levels.values()) + 1
            found = [documented(body, {**at, x: number}, {**levels, x: level}) for number in DOMAIN]
            return every([each for each in found if each != (level,)])
    left = formula.args[0]
    if left.op is Op.INDICATOR:
        divisors = [part.args[1] for part in left.subterms() if part.op is Op.DIV and part.args[1].free <= left.free]
        if any(value(divisor, at, None) == 0 for divisor in divisors):
            return (0,)  # which undefined parts of an event the others excuse is a matter of reading
        found = documented(left.args[0], at, levels)
        return holds(formula, at, lambda _: found) if isinstance(found, bool) else found
    try:
        return holds(formula, at)
    except ZeroDivisionError:
        return (max(levels[x] for x in left.args[1].free),)


def classical(formula, at, undefined):
    """`undefined` gives the truth of a relation that divides by zero."""
    match formula.op, formula.args:
        case Op.NOT, (part,):
            return not classical(part, at, undefined)
        case Op.AND | Op.OR, parts:
            return (all if formula.op is Op.AND else any)(classical(part, at, undefined) for part in parts)
        case Op.IMPLIES, (premise, conclusion):
            return not classical(premise, at, undefined) or classical(conclusion, at, undefined)
        case Op.FORALL | Op.EXISTS, (x, body):
            found = (classical(body, {**at, x: number}, undefined) for number in DOMAIN)
            return all(found) if formula.op is Op.FORALL else any(found)
    try:
        return holds(formula, at, lambda event: classical(event, at, undefined))
    except ZeroDivisionError:
        return undefined(formula)


def compare(rng):
    formula = nesting(rng, rng.randint(1, 4))
    for numbers in [*product(DOMAIN, repeat=len(LETTERS))] * 2:
        at, chosen = dict(zip(LETTERS, numbers, strict=True)), {}

        def undefined(relation, chosen=chosen):
            return chosen.setdefault(relation, rng.random() < 0.5)

        meant = documented(formula, at, dict.fromkeys(LETTERS, 0))
        assert meant is not True or classical(granted(formula), at, undefined), ("given", formula, at)
        assert meant is not False or not classical(demanded(formula), at, undefined), ("shown", formula, at)


@settings(derandomize=True, max_examples=30, deadline=None, database=None)
@given(st.randoms(use_true_random=True))
def test_a_true_hypothesis_is_granted_truly_and_a_false_conclusion_cannot_be_shown(rng):
    for _ in range(30):
        compare(rng)
