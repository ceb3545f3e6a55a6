"""What the hypotheses ask of a function or set, so that suitable ones are drawn."""

from collections.abc import Iterator
from functools import lru_cache

from verify.certifier.recognition import opened
from verify.certifier.universal import ordered
from verify.properties import constant_value
from verify.refuter.families import NEED_DERIVATIVE
from verify.refuter.formulas import WITH_CONSTANT
from verify.refuter.parts import all_parts, unguarded
from verify.refuter.problem import Problem
from verify.terms import REAL, Map, Op, Term, is_opaque, unnamed
from verify.terms.build import conjuncts
from verify.terms.ops import ORDERS

_DERIVATIVES = (Op.GRADIENT, Op.JACOBIAN, Op.DIFFERENTIABLE_AT)
_ABOUT_A_FUNCTION = (*_DERIVATIVES, Op.HAS, Op.PROX, Op.INFIMUM, Op.LIMIT, Op.CONVERGES)
_DIFFERENTIABLE = ("differentiable", "continuously differentiable")


def properties(problem: Problem, variable: Term) -> list[Term]:
    return [h for h in map(unguarded, problem.hypotheses) if h.op is Op.HAS and unnamed(h.args[0]) is variable]


@lru_cache(maxsize=16)
def quadratic_forms(problem: Problem) -> list[Term]:
    """The hypotheses that the certifier can show only as quadratic forms with rational coefficients.

    These are the properties of a vector-valued formula, and statements about all of L².
    """

    def is_one(h: Term) -> bool:
        if h.op is Op.HAS and h.data in WITH_CONSTANT:
            subject = h.args[0]
            return isinstance(subject.sort, Map) and subject.sort.codomain != REAL and not is_opaque(subject)
        return h.op is Op.FORALL and any(variable.sort in problem.sums_of_spaces for variable in opened(h)[0])

    return [h for h in problem.hypotheses if is_one(h)]


@lru_cache(maxsize=16)
def _about_functions(problem: Problem) -> list[Term]:
    return [term for term in all_parts((*problem.hypotheses, problem.conclusion)) if term.op in _ABOUT_A_FUNCTION]


def _uses(problem: Problem, f: Term) -> list[Term]:
    """The terms and properties that are about the function, about its sequence, or about a formula in either."""
    names = {f, *(family for family, members in problem.unrolling.members.items() if f in members)}
    return [term for term in _about_functions(problem) if term.args[0].free & names]


def _nonsmooth_demands(problem: Problem, f: Term) -> Iterator[str]:
    """Kinks are drawn only for a goal that shows an interest in them, and never where a derivative is needed."""
    uses = _uses(problem, f)
    given = [term for term in uses if term is not problem.conclusion or term.op is not Op.HAS]
    exact = any(term.op is Op.PROX or term.data == "subgradient" for term in uses)
    if exact:
        yield "spline"
    derived = (term.op in _DERIVATIVES or term.data in (*NEED_DERIVATIVE, *_DIFFERENTIABLE) for term in given)
    if (exact or problem.conclusion.data in _DIFFERENTIABLE) and not any(derived):
        yield "kinked"
    if (exact or problem.unrolling.members) and any(map(_needs_a_fit, given)):
        yield "often quadratic"
    if exact and any(_bounds_subgradients(problem, h) for h in problem.case.hypotheses):
        yield "Lipschitz"


def _needs_a_fit(use: Term) -> bool:
    return use.op in (Op.HAS, Op.PROX, Op.INFIMUM) and not is_opaque(use.args[0]) and use.data not in _DIFFERENTIABLE


def _bounds_subgradients(problem: Problem, hypothesis: Term) -> bool:
    """Whether it is about the norms of all subgradients, or of a whole sequence of them."""
    _, guards, body = opened(hypothesis)
    slopes = {*problem.unrolling.slopes, *(guard.args[2] for guard in guards if guard.data == "subgradient")}
    norms = (term for part in conjuncts(body) if part.op in (Op.LE, Op.LT) for term in part.args[0].subterms())
    return hypothesis.op is Op.FORALL and any(term.op is Op.NORM and term.free & slopes for term in norms)


def is_open(problem: Problem, region: Term) -> bool:
    """Whether a hypothesis says that the set holds every point within some distance of each of its points."""
    for _, guards, body in (opened(h) for h in problem.hypotheses if region in h.free):
        inside = any(guard.op is Op.MEMBER and guard.args[1] is region for guard in guards)
        near = any(guard.op in ORDERS and ordered(guard)[0].op is Op.NORM for guard in guards)
        if inside and near and body.op is Op.MEMBER and body.args[1] is region:
            return True
    return False


def _is_positive(hypothesis: Term, f: Term) -> bool:
    variables, guards, body = opened(hypothesis)
    if not variables or not guards or body.op not in ORDERS:
        return False
    small, large, strict = ordered(body)
    return strict and constant_value(small) == 0 and large.op is Op.APPLY and large.args == (f, variables[0])


def _is_its_infimum(use: Term) -> bool:
    return use.op is Op.INFIMUM and is_opaque(use.args[0])


def demands(problem: Problem, f: Term) -> Iterator[str]:
    """What each profile of the function must be on the whole line."""
    for h in properties(problem, f):
        everywhere = unnamed(h.args[-1]).op is Op.WHOLE or is_open(problem, h.args[-1])
        if h.data in ("PL", "bounded below") or (h.data == "minimizer" and everywhere):
            yield "bounded below"
        if h.data == "linear" or (everywhere and h.data in (*WITH_CONSTANT, "convex", "strictly convex")):
            yield h.data
    yield from _nonsmooth_demands(problem, f)
    formulas = [h for h in (*problem.hypotheses, problem.conclusion) if f in h.free]
    if isinstance(f.sort, Map) and f.sort.codomain == REAL and any(map(_is_its_infimum, _uses(problem, f))):
        yield "bounded below"
    if any(_is_positive(h, f) for h in problem.hypotheses if f in h.free):
        yield "positive"
    if any(f in h.free for h in quadratic_forms(problem)):
        yield "often linear"
    if f in problem.unattained:
        yield "unattained"
    if any(t.op in (Op.LIMIT, Op.CONVERGES) and t.args[0] is f for t in _about_functions(problem)):
        yield "settling"
    elif any(len(opened(h)[0]) > 1 and f in opened(h)[2].free for h in formulas):
        yield "quadratic"  # the certifier can show these only for quadratics
