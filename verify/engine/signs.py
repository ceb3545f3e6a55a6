"""Authors often bound a step size only from above. A counterexample with a negative step tells them little."""

from collections.abc import Iterator
from contextlib import suppress

from flint import ctx

from verify import certifier, refuter
from verify.certifier.numbers import PRECISION
from verify.certifier.truth import scope_of, truth
from verify.printing import text
from verify.properties import PROPERTIES, constant_value
from verify.terms import REAL, Goal, Op, Term
from verify.terms.build import conjuncts

SEARCH_SECONDS = 1.5


def prefer_positive(
    found: certifier.Counterexample, settings: refuter.Settings, seconds: float
) -> tuple[certifier.Counterexample, tuple[str, ...]]:
    """One of the same goal in which those reals are positive; or else `found`, with the names of those that are not."""
    goal = found.goal
    suspects = _bounded_only_above(goal)
    nonpositive = [each for each in suspects if _is_nonpositive(each, found)]
    if not nonpositive:
        return found, ()
    narrowed = Goal((*goal.hypotheses, *(each > 0 for each in suspects)), goal.conclusion)
    better = refuter.run_trials(narrowed, settings).counterexample
    better = better or refuter.hunt(narrowed, settings, min(seconds, SEARCH_SECONDS)).counterexample
    if better is None:
        return found, tuple(map(text, nonpositive))
    with suppress(certifier.NotCertified):
        return certifier.certify(goal, better.instance), ()
    return found, ()


def _bounded_only_above(goal: Goal) -> list[Term]:
    above: list[Term] = []
    otherwise: set[Term] = set()
    for fact in (part for hypothesis in goal.hypotheses for part in conjuncts(hypothesis)):
        if fact.op in (Op.LE, Op.LT, Op.GE, Op.GT):
            smaller, larger = fact.args if fact.op in (Op.LE, Op.LT) else reversed(fact.args)
            bound = constant_value(larger)
            if bound is None or bound > 0:
                above += _factors(smaller)
            else:
                otherwise.update(_factors(smaller))  # it is meant to be negative
            otherwise.update(_factors(larger))
        elif fact.op in (Op.NATURAL, Op.MEMBER, Op.EQ):
            otherwise.update(fact.args)
        elif fact.op is Op.HAS and PROPERTIES[fact.data].has_parameter:
            otherwise.add(fact.args[1])  # a property gives its constant a sign
    return [each for each in dict.fromkeys(above) if each not in otherwise]


def _factors(term: Term) -> Iterator[Term]:
    """The real variables that it is proportional to, as α in αL/2."""
    if term.op is Op.VARIABLE and term.sort == REAL:
        yield term
    elif term.op in (Op.MUL, Op.DIV):
        for factor in term.args if term.op is Op.MUL else term.args[:1]:
            yield from _factors(factor)


def _is_nonpositive(real: Term, found: certifier.Counterexample) -> bool:
    if real not in found.instance.values and real not in found.instance.definitions:
        return False
    with suppress(certifier.NotCertified), ctx.workprec(PRECISION):
        return bool(truth(scope_of(found.instance), real <= 0))
    return False
