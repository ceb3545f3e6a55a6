"""What the hypotheses ask of a function or set, so that suitable ones are drawn."""

from collections.abc import Iterator

from verify.certifier.recognition import opened
from verify.certifier.universal import ordered
from verify.properties import constant_value
from verify.refuter.formulas import WITH_CONSTANT
from verify.refuter.problem import Problem
from verify.terms import REAL, Map, Op, Term, is_opaque, unnamed
from verify.terms.build import infimum
from verify.terms.ops import ORDERS


def properties(problem: Problem, variable: Term) -> list[Term]:
    return [h for h in problem.hypotheses if h.op is Op.HAS and unnamed(h.args[0]) is variable]


def quadratic_forms(problem: Problem) -> list[Term]:
    """The hypotheses that the certifier can show only as quadratic forms with rational coefficients.

    These are the properties of a vector-valued formula, and statements about all of L².
    """

    def is_one(h: Term) -> bool:
        if h.op is Op.HAS and h.data in WITH_CONSTANT:
            subject = h.args[0]
            return isinstance(subject.sort, Map) and subject.sort.codomain != REAL and not is_opaque(subject)
        return any(variable.sort in problem.sums_of_spaces for variable in opened(h)[0])

    return [h for h in problem.hypotheses if is_one(h)]


def is_open(problem: Problem, region: Term) -> bool:
    """Whether a hypothesis says that the set holds every point within some distance of each of its points."""
    for _, guards, body in map(opened, problem.hypotheses):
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


def demands(problem: Problem, f: Term) -> Iterator[str]:
    """What each profile of the function must be on the whole line."""
    for h in properties(problem, f):
        everywhere = unnamed(h.args[-1]).op is Op.WHOLE or is_open(problem, h.args[-1])
        if h.data in ("PL", "bounded below") or (h.data == "minimizer" and everywhere):
            yield "bounded below"
        if h.data == "linear" or (everywhere and h.data in (*WITH_CONSTANT, "convex")):
            yield h.data
    formulas = [h for h in (*problem.hypotheses, problem.conclusion) if f in h.free]
    if isinstance(f.sort, Map) and f.sort.codomain == REAL and any(infimum(f) in h.subterms() for h in formulas):
        yield "bounded below"
    if any(_is_positive(h, f) for h in problem.hypotheses):
        yield "positive"
    if any(f in h.free for h in quadratic_forms(problem)):
        yield "often linear"
    if f in problem.unattained:
        yield "unattained"
    if any(t.op in (Op.LIMIT, Op.CONVERGES) and t.args[0] is f for h in formulas for t in h.subterms()):
        yield "settling"
    elif any(len(opened(h)[0]) > 1 and f in opened(h)[2].free for h in formulas):
        yield "quadratic"  # the certifier can show these only for quadratics
