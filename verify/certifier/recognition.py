"""Universal hypotheses that spell out a property, such as ∀x ‖∇f(x)‖ ≤ K."""

from functools import lru_cache
from itertools import permutations, product

from verify.certifier.universal import ordered
from verify.properties import PROPERTIES, unfold
from verify.terms import REAL, IllTyped, Map, Op, Operator, Subset, Term, substitute, unnamed
from verify.terms.build import conjuncts
from verify.terms.ops import ORDERS

MAX_CANDIDATES = 6  # of each of subjects, constants and domains

Parts = tuple[list[Term], set[Term], Term]  # bound variables, guards, body


def opened(formula: Term) -> Parts:
    variables: list[Term] = []
    while formula.op is Op.FORALL:
        variables.append(formula.args[0])
        formula = formula.args[1]
    if formula.op is not Op.IMPLIES:
        return variables, set(), formula
    guards = (g for g in conjuncts(formula.args[0]) if g.op is not Op.MEMBER or unnamed(g.args[1]).op is not Op.WHOLE)
    return variables, set(guards), formula.args[1]


@lru_cache(maxsize=1 << 11)
def spelled_property(formula: Term) -> Term | None:
    """A property whose inequality is the formula, so that it implies the formula."""
    written = variables, _, body = opened(formula)
    if not variables or body.op not in ORDERS:
        return None
    outside = [term for term in formula.subterms() if term.free.isdisjoint(variables)]
    subjects = [term for term in outside if isinstance(term.sort, Map | Operator)][:MAX_CANDIDATES]
    constants = [term for term in outside if term.sort == REAL][:MAX_CANDIDATES]
    domains = [None, *(term for term in outside if isinstance(term.sort, Subset))][:MAX_CANDIDATES]
    for make, subject, constant, domain in product(PROPERTIES.values(), subjects, constants, domains):
        try:
            statement = make(subject, constant, on=domain)
        except IllTyped:
            continue
        if (meaning := unfold(statement)) is not None and _implies(opened(conjuncts(meaning)[-1]), written):
            return statement
    return None


def _implies(defined: Parts, written: Parts) -> bool:
    (variables, guards, body), (names, their_guards, their_body) = defined, written
    if body.op not in ORDERS or len(variables) != len(names) or (body.free - set(variables)) & set(names):
        return False
    for order in permutations(names):
        renaming = dict(zip(variables, order, strict=True))
        if all(old.sort == new.sort for old, new in renaming.items()):
            needed = {substitute(guard, renaming) for guard in guards}
            if ordered(substitute(body, renaming)) == ordered(their_body) and needed <= their_guards:
                return True
    return False
