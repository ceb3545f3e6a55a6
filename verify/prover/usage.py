"""Which facts a certificate rests on, as a reader of the proof would count them."""

from collections.abc import Collection
from dataclasses import dataclass, field

from verify.kernel import RULES, Citation, Combination, Inference, Proof, premises_of
from verify.kernel.algebra import Algebra
from verify.kernel.atoms import Atoms
from verify.kernel.polynomial import Polynomial, factorise
from verify.properties import granted
from verify.terms import Goal, Map, Op, Space, Term
from verify.terms.build import conjuncts, is_sequence, unequal
from verify.terms.ops import ORDERS

# The other rules only keep the books: linearity, the meaning of a norm or root, and the like.
COUNTED_RULES = frozenset(
    {"cauchy-schwarz", "triangle", "operator-norm", "infimum", "exp", "log", "hoeffding", "one-sided-derivative"}
)
CALCULUS_RULES = frozenset({"fundamental-theorem", "mean-value"})  # these count though they give equations
_TAKING = ("detach", "pick", "specialize", "definition", "normal form")  # each takes a fact from its first premise


def origin(fact: Proof) -> Proof:
    """The assumption, citation or argument of which this fact is a part or an instance."""
    while isinstance(fact, Inference) and fact.rule in _TAKING:
        fact = fact.premises[0]
    return fact


def is_sign(formula: Term) -> bool:
    """Whether it only compares a symbol with zero."""
    if formula.op not in ORDERS and formula.op is not Op.NE:
        return False
    sides = [side for side in formula.args if side.op is not Op.ZERO and (side.op is not Op.NUMBER or side.data != 0)]
    symbol = sides[0].args[0] if len(sides) == 1 and sides[0].op is Op.APPLY else sides[0] if sides else formula
    is_value = symbol.op in (Op.VARIABLE, Op.NAMED) and not isinstance(symbol.sort, Map)
    return len(sides) == 1 and (is_value or is_sequence(symbol))


@dataclass
class Usage:
    """Equations among the hypotheses, signs of symbols and side conditions are free."""

    results: dict[Term, str] = field(default_factory=dict)  # each instance of a lemma or rule, with its name
    instances: dict[Term, Term] = field(default_factory=dict)  # of a property or universal hypothesis, with that
    bounds: dict[Term, Term] = field(default_factory=dict)  # inequalities that are hypotheses as they stand
    steps: set[int] = field(default_factory=set)
    assumed: set[Term] = field(default_factory=set)  # of what the step is given
    has_squares: bool = False  # some square that is not written is nonnegative; together they are one fact

    @property
    def depth(self) -> int:
        """How many of the facts are more than arithmetic."""
        return len(self.results) + len(self.instances) + self.has_squares

    @property
    def size(self) -> int:
        return self.depth + len(self.bounds)


def usage(
    goal: Goal, certificate: Proof, hypotheses: Collection[Term], steps: dict[str, int], written: Collection[Term] = ()
) -> Usage:
    """`hypotheses` are the statement's. `steps` has the name by which each is cited, and `written` their formulas."""
    squares: set[Term] = set()
    found, stated = Usage(), {granted(each): each for each in hypotheses}
    given = {granted(each): each for each in goal.hypotheses if each not in hypotheses}
    seen, pending = set(), [certificate]
    while pending:
        if (node := pending.pop()) in seen:
            continue
        seen.add(node)
        root, formula = origin(node), node.conclusion
        if isinstance(root, Citation):
            if root.name in steps:
                found.steps.add(steps[root.name])
            elif root.name not in RULES or _counts(root, formula):
                found.results[formula] = root.name
        elif isinstance(root, Combination):
            squares.update(square for product in root.products for square in product.squares)
            pending += [each for each in premises_of(root) if each not in root.using]
            pending += [fact for product in root.products for fact in product.facts]
        elif root.rule != "assume":
            pending += root.premises
        elif root.conclusion in given:
            found.assumed.add(given[root.conclusion])
        elif root.conclusion in stated and formula.op in ORDERS and not is_sign(formula):
            is_bound = formula in conjuncts(root.conclusion)
            (found.bounds if is_bound else found.instances)[formula] = stated[root.conclusion]
    found.has_squares = _is_unwritten(squares, [goal.conclusion, *written])
    return found


def _is_unwritten(squares: set[Term], formulas: list[Term]) -> bool:
    """Whether one of them is of a sum that the formulas do not square or take the norm of."""
    algebra = Algebra(Atoms())
    terms = [term for formula in formulas for term in formula.subterms()]
    for quotient in reversed([term for term in terms if term.op is Op.DIV]):
        algebra = algebra.knowing(unequal(quotient.args[1], 0))

    def sums(term: Term) -> set[Polynomial]:
        return {factor.monic() for factor, _ in factorise(algebra.value(term).numerator)[1] if len(factor.terms) > 1}

    wanted = set[Polynomial]().union(*map(sums, squares))
    bases = [term.args[term.op is Op.DIV] for term in terms if term.op in (Op.POW, Op.NORM, Op.DIV)]
    return bool(wanted and wanted.difference(*(sums(base) for base in bases if isinstance(base.sort, Space))))


def _counts(rule: Citation, formula: Term) -> bool:
    if rule.name == "cauchy-schwarz" and any(not value.free for _, value in rule.values):
        return False  # a ≤ |a|
    is_positivity = formula.op in ORDERS and any(side.op is Op.NUMBER and side.data == 0 for side in formula.args)
    return rule.name in CALCULUS_RULES or (rule.name in COUNTED_RULES and formula.op in ORDERS and not is_positivity)
