"""Finite lists such as x_1, …, x_n, which are sequences of which nothing is known beyond their ends."""

from collections.abc import Iterator, Mapping, Sequence

from verify.properties import constant_value
from verify.reader.tokens import Token
from verify.terms import Op, Term, build

Spans = Mapping[Term, tuple[Term, Term, Token]]


def guards(index: Term, formula: Term, spans: Spans) -> list[Term]:
    """That each term with this index, as in x_i or x_{i+1}, is in its list."""
    terms = [part.args for part in formula.subterms() if _is_listed(part, spans) and index in part.args[1].free]
    return list(dict.fromkeys(each for name, at in terms for each in (spans[name][0] <= at, at <= spans[name][1])))


def _is_listed(part: Term, spans: Spans) -> bool:
    return part.op in (Op.APPLY, Op.AT) and part.args[0] in spans


def overrun(formulas: Sequence[Term], spans: Spans) -> Iterator[Term]:
    """The lists with a term whose index is not plainly in range. The last formula is what is claimed."""
    known = frozenset(each for formula in formulas[:-1] for each in _bounds(formula))
    for formula in formulas:
        yield from _overrun(formula, known, spans, set())


def _bounds(formula: Term) -> list[Term]:
    weak = [each for each in build.conjuncts(formula) if each.op in (Op.LE, Op.GE)]
    return [each if each.op is Op.LE else each.args[1] <= each.args[0] for each in weak]


def _overrun(term: Term, known: frozenset[Term], spans: Spans, seen: set[Term]) -> Iterator[Term]:
    if term in seen or term.free.isdisjoint(spans):
        return
    seen.add(term)
    if _is_listed(term, spans):
        (first, last, _), at = spans[term.args[0]], term.args[1]
        if not (_is_below(first, at, known) and _is_below(at, last, known)):
            yield term.args[0]
    elif term.op is Op.IMPLIES:
        inner = known | frozenset(_bounds(term.args[0]))
        yield from (each for part in term.args for each in _overrun(part, inner, spans, set()))
    elif term.op is Op.SUM and term.args[0].op is Op.LAMBDA:
        (index, body), first, last = term.args[0].args, term.args[1], term.args[2]
        yield from _overrun(body, known | {first <= index, index <= last}, spans, set())
    else:
        yield from (each for part in term.args for each in _overrun(part, known, spans, seen))


def _is_below(small: Term, large: Term, known: frozenset[Term]) -> bool:
    if small is large or constant_value(small) == 0 or (small <= large) in known:
        return True
    least = constant_value(small)
    values = map(constant_value, [large, *(each.args[0] for each in known if each.args[1] is large)])
    return least is not None and any(each is not None and least <= each for each in values)
