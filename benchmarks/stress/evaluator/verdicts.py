"""The evaluator's two jobs. Both ask whether a world meets every hypothesis and breaks the conclusion."""

from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random

from benchmarks.stress.evaluator import instances, worlds
from benchmarks.stress.evaluator.formulas import event, truth
from benchmarks.stress.evaluator.functions import Separable
from benchmarks.stress.evaluator.linear import Vector
from benchmarks.stress.evaluator.reals import ZERO, OutOfRange, Real, Undefined, Unknown
from benchmarks.stress.evaluator.sampling import Exhausted, Sampler, Truth
from benchmarks.stress.evaluator.scope import Scope, World
from verify.certifier.instance import Instance
from verify.terms import OUTCOMES, Goal, Op, Space, Term
from verify.terms.sorts import spaces_of

POINTS, THOROUGH_POINTS = 5, 150  # for one universal statement
ATTACK_STEPS, RECHECK_STEPS, THOROUGH_STEPS = 1000, 4000, 60_000
MOVES = 12  # in one choice of dimensions and probabilities
MOST_CLOSE_LOOKS = 4
MOST_HINTS = 12
LONG_STEP = Real(10**6)  # a proximal step that ends next to a minimizer


@dataclass(frozen=True)
class Opinion:
    """A verdict is checked if some world met the hypotheses and settled the conclusion."""

    is_checked: bool
    objection: str = ""


def _judged(scope: Scope, formula: Term, undefined: Truth) -> Truth:
    try:
        return truth(scope, formula, undefined)
    except OutOfRange:
        return Truth.UNKNOWN


def _parts(scope: Scope, goal: Goal) -> list[tuple[str, Truth]]:
    """What a counterexample must do, and whether this world does. It stops at the first that surely fails."""
    found = [("break the conclusion", _judged(scope, goal.conclusion, Truth.TRUE).opposite)]
    for position, hypothesis in enumerate(goal.hypotheses, 1):
        if found[-1][1] >= Truth.UNKNOWN:
            found.append((f"meet hypothesis {position}", _judged(scope, hypothesis, Truth.FALSE)))
    return found


def _closely(world: World, goal: Goal, hints: list[Vector]) -> list[tuple[str, Truth]]:
    sampler = Sampler(Random(0), THOROUGH_POINTS, THOROUGH_STEPS, hints, is_thorough=True)
    try:
        return _parts(Scope(world, sampler, event), goal)
    except Exhausted:
        return [("finish", Truth.UNKNOWN)]


def _variables(*formulas: Term) -> list[Term]:
    return sorted({x for formula in formulas for x in formula.free}, key=lambda x: (x.name, str(x.sort)))


def _vectors(scope: Scope, terms: list[Term]) -> list[Vector]:
    found = {}
    for term in terms:
        if isinstance(term.sort, Space) and term.sort != OUTCOMES:
            with suppress(Undefined, Unknown, OutOfRange):
                found[repr(scope.value(term))] = scope.value(term)
    return list(found.values())[:MOST_HINTS]


def _minimizers(world: World) -> list[Vector]:
    found = []
    for f in world.values.values():
        if isinstance(f, Separable):
            with suppress(Undefined, Unknown, OutOfRange):
                found.append(tuple(curve.prox(LONG_STEP, ZERO) for curve in f.curves))
    return found


def recheck(goal: Goal, instance: Instance) -> Opinion:
    """Of the statement as written. The instance's further variables, its witnesses, are only hints."""
    variables, sampler = _variables(*goal.hypotheses, goal.conclusion), Sampler(Random(0), POINTS, RECHECK_STEPS)
    try:
        scope = Scope(instances.plain_world(instance), sampler, event)
        if instance.outcomes:
            scope = Scope(instances.with_chance(scope, instance.outcomes, variables), sampler, event)
        sampler.hints = _vectors(scope, [x for x in (*instance.values, *instance.definitions) if x not in variables])
        parts = _parts(scope, goal)
    except (Exhausted, OutOfRange, Unknown):
        return Opinion(False)
    if parts[-1][1] < Truth.UNKNOWN:
        parts = _closely(scope.world, goal, sampler.hints)
    task, worst = min(parts, key=lambda part: part[1])
    return Opinion(worst is not Truth.UNKNOWN, f"the counterexample does not {task}" if worst < Truth.UNKNOWN else "")


def attack(goal: Goal, seed: int) -> Opinion:
    """A walk among worlds, which changes a variable of the first hypothesis that fails, or else any variable."""
    rng, formulas = Random(seed), (*goal.hypotheses, goal.conclusion)
    sampler, variables = Sampler(rng, POINTS, ATTACK_STEPS), _variables(*formulas)
    spaces = list(dict.fromkeys(s for formula in formulas for t in formula.subterms() for s in spaces_of(t.sort)))
    is_checked, looks = False, 0
    with suppress(Exhausted):
        while looks < MOST_CLOSE_LOOKS:
            world, met = worlds.redrawn(rng, worlds.empty_world(rng, spaces), variables), set[Term]()
            for _ in range(MOVES):
                sampler.spend()
                scope = Scope(world, sampler, event)
                failed = _first_failure(scope, goal, met)
                if failed is None and (holds := _judged(scope, goal.conclusion, Truth.UNKNOWN)) < Truth.UNKNOWN:
                    looks += 1
                    if objection := _objection(scope, goal):
                        return Opinion(True, objection)
                is_checked |= failed is None and holds > Truth.UNKNOWN
                changed, world = _moved(rng, scope, failed, variables)
                met = {hypothesis for hypothesis in met if hypothesis.free.isdisjoint(changed)}
    return Opinion(is_checked)


def _first_failure(scope: Scope, goal: Goal, met: set[Term]) -> Term | None:
    for hypothesis in goal.hypotheses:
        if hypothesis not in met and _judged(scope, hypothesis, Truth.FALSE) <= Truth.UNKNOWN:
            return hypothesis
        met.add(hypothesis)
    return None


def _moved(rng: Random, scope: Scope, failed: Term | None, variables: list[Term]) -> tuple[list[Term], World]:
    if failed is not None and failed.op is Op.EQ and (x := failed.args[0]).op is Op.VARIABLE:
        with suppress(Undefined, Unknown, OutOfRange):
            if x not in failed.args[1].free:
                return [x], replace(scope.world, values={**scope.world.values, x: scope.value(failed.args[1])})
    candidates = variables if failed is None else _variables(failed)
    changed = rng.sample(candidates, min(len(candidates), rng.choice([1, 1, 2, 3])))
    return changed, worlds.redrawn(rng, scope.world, changed)


def _objection(scope: Scope, goal: Goal) -> str:
    """The hypotheses are tried again at many more points, at those that the statement mentions, and at minimizers."""
    hints = [*_minimizers(scope.world), *_vectors(scope, list(scope.known))]
    if min(found for _, found in _closely(scope.world, goal, hints)) <= Truth.UNKNOWN:
        return ""
    return "it fails at " + ", ".join(f"{x.name} = {value!r}" for x, value in scope.world.values.items())
