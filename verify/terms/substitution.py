"""Replacing variables and spaces, without capture."""

from collections.abc import Mapping
from functools import lru_cache

from verify.terms.build import fresh, variable
from verify.terms.ops import BINDERS, Op
from verify.terms.sorts import IllTyped, Space, respace
from verify.terms.term import Term


def substitute(term: Term, values: Mapping[Term, Term], spaces: Mapping[Space, Space] | None = None) -> Term:
    """Replace free variables, and spaces of unknown dimension, all at once."""
    return _substituted(term, tuple(values.items()), tuple(spaces.items()) if spaces else ())


@lru_cache(maxsize=1 << 13)
def _substituted(term: Term, pairs: tuple[tuple[Term, Term], ...], moves: tuple[tuple[Space, Space], ...]) -> Term:
    values, spaces = dict(pairs), dict(moves)
    if not all(space.is_arbitrary for space in spaces):
        raise IllTyped("only an arbitrary space can be replaced")
    for old, new in values.items():
        if old.op is not Op.VARIABLE or respace(old.sort, spaces) != new.sort:
            raise IllTyped(f"{old!r} cannot be replaced by {new.sort}")
    return _replace(term, values, spaces, {})


def _replace(term: Term, values: Mapping[Term, Term], spaces: Mapping[Space, Space], done: dict[Term, Term]) -> Term:
    if not spaces and term.free.isdisjoint(values):
        return term
    if term in done:
        return done[term]
    if term.op is Op.VARIABLE:
        result = values[term] if term in values else variable(term.name, respace(term.sort, spaces))
    elif term.op in (Op.ZERO, Op.IDENTITY, Op.WHOLE):
        result = Term(term.op, (), respace(term.data, spaces))
    elif term.op in BINDERS:
        bound, body = term.args
        outside = {free: _replace(free, values, spaces, done) for free in term.free}
        renamed = fresh(bound.name, respace(bound.sort, spaces), *outside.values())
        result = Term(term.op, (renamed, _replace(body, {**outside, bound: renamed}, spaces, {})))
    else:
        args = tuple([_replace(arg, values, spaces, done) for arg in term.args])
        # A symbol whose meaning has changed no longer deserves its name.
        result = args[0] if term.op is Op.NAMED and args != term.args else Term(term.op, args, term.data)
    done[term] = result
    return result


def unnamed(term: Term) -> Term:
    """What a defined symbol stands for."""
    while term.op is Op.NAMED:
        term = term.args[0]
    return term


def is_opaque(f: Term) -> bool:
    """Whether a function is only a name, with no formula to look into."""
    return unnamed(f).op not in (Op.LAMBDA, Op.COMPOSE)


def body_at(binder: Term, value: Term) -> Term:
    """The body of a function or quantifier, with `value` for its variable."""
    bound, body = binder.args
    return substitute(body, {bound: value})


def value_at(f: Term, point: Term) -> Term:
    """f(point), with a formula or composition opened by one level."""
    f = unnamed(f)
    if f.op is Op.LAMBDA:
        return body_at(f, point)
    if f.op is Op.COMPOSE:
        return f.args[0](f.args[1](point))
    return f(point)
