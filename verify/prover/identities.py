"""The laws of powers, exp, sin and cos, given to the normal form so that related arguments share their atoms."""

from collections import Counter
from collections.abc import Callable, Sequence, Set
from functools import reduce

from flint import fmpq

from verify.kernel import Combination, Multiple, Product, Proof
from verify.kernel.polynomial import Polynomial, Quotient
from verify.prover import derive
from verify.prover.arithmetic import settle
from verify.prover.boxes import calls
from verify.prover.conditions import side
from verify.prover.context import Context, consequence
from verify.terms import Op, Term
from verify.terms.build import elementary, equal, natural

MAX_SUMMANDS = 12  # of one argument, counted in units

Summands = dict[Quotient, fmpq]  # the multiple of each monomial
Law = Callable[[Context, Term, Term], None]


def expand_calls(context: Context, atoms: Set[int]) -> bool:
    """As in exp(2x − y) = exp(x)²/exp(y), where x or y is also in another argument. Whether anything was learnt."""
    before = context.using
    for names, of_sum, of_opposite in ((("exp",), _exp_sum, _exp_opposite), (("sin", "cos"), _sum, _opposite)):
        arguments = dict.fromkeys(context.atoms[atom].parts[1] for atom in calls(context, atoms, *names))
        split = list(map(_summands, arguments))
        uses = Counter(monomial for summands in split for monomial in summands)
        units = {m: reduce(fmpq.gcd, [summands.get(m, fmpq(0)) for summands in split], fmpq(0)) for m in uses}
        logs = [m for m in uses if names == ("exp",) and _is_log(context, m)]
        for summands in split:
            counts = {m: int((c / units[m]).p) for m, c in summands.items()}
            if any(uses[m] > 1 or m in logs for m in summands) and sum(map(abs, counts.values())) <= MAX_SUMMANDS:
                parts = {context.term(m * Quotient.number(units[m])): n for m, n in counts.items()}
                _take_apart(context, parts, of_sum, of_opposite)
        for log in logs:
            inverse = derive.rule("log", a=context.term(log).args[0])
            if (guard := side(context, inverse.conclusion.args[0])) is not None:
                context.learn(derive.detach(inverse, guard))
    settle(context)
    return context.using is not before


def as_exponentials(context: Context, atoms: Set[int]) -> bool:
    """a^b = exp(b·log a), where some exponent is not a natural number. Whether anything was learnt."""
    before, powers = context.using, [context.atom(atom) for atom in calls(context, atoms, "power")]
    if len(powers) > 1 and not all(side(context, natural(power.args[1])) for power in powers):
        for power in powers:
            definition = derive.rule("power", a=power.args[0], b=power.args[1])
            if (equation := consequence(context, definition, side)) is not None:
                context.learn(equation)
    return context.using is not before


def _is_log(context: Context, value: Quotient) -> bool:
    return (atom := value.as_atom()) is not None and context.atom(atom).data == "log"


def _summands(argument: Quotient) -> Summands:
    return {Quotient.of(Polynomial.of(m), argument.denominator): c for m, c in argument.numerator.terms.items()}


def _take_apart(
    context: Context, parts: dict[Term, int], of_sum: Law, of_opposite: Callable[[Context, Term], None]
) -> None:
    for unit in (unit for unit, count in parts.items() if count < 0):
        of_opposite(context, unit)
    total, *others = (unit if count > 0 else -unit for unit, count in parts.items() for _ in range(abs(count)))
    for other in others:
        of_sum(context, total, other)
        total += other


def _learn(context: Context, equations: Sequence[Proof]) -> None:
    """Those whose left side has not been replaced yet."""
    for equation in equations:
        left, right = map(context.value, equation.conclusion.args)
        if left != right:
            context.learn(equation)


def _exp_sum(context: Context, a: Term, b: Term) -> None:
    _learn(context, derive.parts(derive.rule("exp", a=a, b=b))[1:])


def _exp_opposite(context: Context, a: Term) -> None:
    positive, product = derive.parts(derive.rule("exp", a=a, b=-a))
    context.learn(positive)
    solved = equal(elementary("exp", -a), 1 / elementary("exp", a))
    apart = Product(fmpq(1), (derive.assume(derive.opposite(solved)),))
    multiple = Multiple(product, Term(Op.SUB, solved.args) / elementary("exp", a))
    _learn(context, [derive.by_contradiction(solved, Combination((apart,), (multiple,), context.using))])


def _sum(context: Context, a: Term, b: Term) -> None:
    _learn(context, derive.parts(derive.rule("angle-sum", a=a, b=b))[:2])


def _opposite(context: Context, a: Term) -> None:
    _learn(context, derive.parts(derive.rule("angle-sum", a=a, b=a))[2:])
