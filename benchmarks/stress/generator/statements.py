"""One statement for each seed and number."""

from dataclasses import dataclass
from random import Random

from benchmarks.stress.generator import changes, sources
from benchmarks.stress.generator.combining import WAYS, over_product
from benchmarks.stress.generator.disguises import disguised
from benchmarks.stress.generator.facts import FACTS, H
from benchmarks.stress.generator.subterms import COMPARISONS, Subterms
from verify.properties import PROPERTIES
from verify.terms import (
    OUTCOMES,
    REAL,
    Family,
    Goal,
    Map,
    Op,
    Operator,
    Reason,
    Space,
    Subset,
    Term,
    euclidean,
    substitute,
)
from verify.terms.build import is_sequence, relation
from verify.terms.ops import ELEMENTARY_NAMES
from verify.terms.sorts import spaces_of, square_integrable_space

SORTS = {Operator: "operator", Map: "map", Family: "family", Subset: "set"}
CONSTRUCTS = (*(op.name for op in Op), *ELEMENTARY_NAMES, *PROPERTIES, *SORTS.values(), "L²", "sequence", "probability")

# How often each thing is done.
SOURCE_WEIGHTS = {"fact": 55, "rule": 20, "lemma": 12, "step": 4, "quotient": 3, "random": 6}
SUBSTITUTIONS = (0, 0, 1, 1, 1, 2)
DEPTHS = (0, 1, 1, 1, 2)
COMBINATIONS = (0, 0, 0, 1, 1)
CHANGES = (0, 0, 1, 1, 1, 1, 2, 2)
DROPPING = 0.3  # of the changes
OTHER_SPACE = 0.2
DISGUISE = 0.05


@dataclass(frozen=True)
class Statement:
    goal: Goal
    source: Reason  # what it was made from, with the terms that were put in
    history: tuple[str, ...]  # empty if it is still an instance of that
    plain: Goal  # the goal without its disguise, if it has one


def statement(seed: int, number: int) -> Statement:
    rng = Random(f"{seed} {number}")
    source, goal = _start(rng)
    bindings, history = {x.name: x for x in _terms(rng, goal).variables}, []
    for _ in range(rng.choice(SUBSTITUTIONS)):
        goal, bindings = _substituted(goal, bindings, _a_value(_terms(rng, goal)), {})
    for _ in range(rng.choice(COMBINATIONS)):
        way, other = rng.choice(WAYS), rng.choice(FACTS)[1]
        if _agree_on_names(goal, other) and (combined := way(goal, other, _terms(rng, goal))):
            goal = combined
            history.append(way.__name__)
    for _ in range(rng.choice(CHANGES)):
        name, goal = _changed(goal, _terms(rng, goal))
        history.append(name)
    if rng.random() < OTHER_SPACE:
        goal, bindings = _substituted(goal, bindings, {}, _another_space(rng, goal))
    plain = goal
    if rng.random() < DISGUISE:
        goal = disguised(goal, _terms(rng, goal))
        history.append(disguised.__name__)
    return Statement(goal, Reason(source, tuple(bindings.items())), tuple(history), plain)


def _formulas(goal: Goal) -> tuple[Term, ...]:
    return (*goal.hypotheses, goal.conclusion)


def _subterms(goal: Goal) -> list[Term]:
    return [term for formula in _formulas(goal) for term in formula.subterms()]


def _spaces(goal: Goal) -> list[Space]:
    return list(dict.fromkeys(space for term in _subterms(goal) for space in spaces_of(term.sort)))


def _terms(rng: Random, goal: Goal) -> Subterms:
    return Subterms(rng, _formulas(goal), rng.choice([s for s in _spaces(goal) if s not in (REAL, OUTCOMES)] or [H]))


def _start(rng: Random) -> tuple[str, Goal]:
    match rng.choices(list(SOURCE_WEIGHTS), list(SOURCE_WEIGHTS.values())):
        case ["fact"]:
            return rng.choice(FACTS)
        case ["rule"]:
            return rng.choice(sources.rules())
        case ["lemma"]:
            return rng.choice(sources.lemmas())
        case ["step"]:
            return rng.choice(sources.steps())
        case ["quotient"]:
            numbers = relation(rng.choice(COMPARISONS), rng.choice([0, 1, 1, 2, 3]), rng.choice([1, 1, 2]))
            return "quotient", over_product(Goal((), numbers), Subterms(rng, (), H))
    terms = Subterms(rng, (), rng.choice([H, H, REAL, euclidean(2)]))
    given, claim = (terms.property() if rng.random() < 0.6 else terms.relation(2) for _ in range(2))
    return "random", Goal((given,), rng.choice([given, claim]))


def _substituted(
    goal: Goal, bindings: dict[str, Term], values: dict[Term, Term], spaces: dict[Space, Space]
) -> tuple[Goal, dict[str, Term]]:
    *hypotheses, conclusion = (substitute(formula, values, spaces) for formula in _formulas(goal))
    return Goal(tuple(hypotheses), conclusion), {name: substitute(x, values, spaces) for name, x in bindings.items()}


def _a_value(terms: Subterms) -> dict[Term, Term]:
    if not (variables := [x for x in terms.variables if not is_sequence(x) and x.sort != OUTCOMES]):
        return {}
    x = terms.rng.choice(variables)
    return {x: terms.term(x.sort, terms.rng.choice(DEPTHS))}


def _agree_on_names(*goals: Goal) -> bool:
    """No reader gives one name to two variables."""
    variables = {x for goal in goals for formula in _formulas(goal) for x in formula.free}
    return len({x.name for x in variables}) == len(variables)


def _changed(goal: Goal, terms: Subterms) -> tuple[str, Goal]:
    if terms.rng.random() < DROPPING and (weaker := changes.hypothesis_dropped(goal, terms)):
        return changes.hypothesis_dropped.__name__, weaker
    for change in terms.rng.sample(changes.LOCAL, len(changes.LOCAL)):
        if changed := changes.changed_locally(goal, change, terms):
            return change.__name__, changed
    return "nothing", goal


def _another_space(rng: Random, goal: Goal) -> dict[Space, Space]:
    spaces = _spaces(goal)
    if not (arbitrary := [space for space in spaces if space.is_arbitrary]):
        return {}
    is_random = OUTCOMES in spaces or any(space.values for space in spaces)
    choices = [REAL, REAL, euclidean(2), euclidean(2), *arbitrary, *[square_integrable_space(REAL)] * (not is_random)]
    return {rng.choice(arbitrary): rng.choice(choices)}


def constructs(goal: Goal) -> frozenset[str]:
    found = set()
    for term in _subterms(goal):
        found.add(term.op.name)
        if term.op in (Op.ELEMENTARY, Op.HAS):
            found.add(term.data)
        if term.op is Op.VARIABLE and type(term.sort) in SORTS:
            found.add("sequence" if is_sequence(term) and isinstance(term.sort, Map) else SORTS[type(term.sort)])
        if any(space.values for space in spaces_of(term.sort)):
            found.add("L²")
        if term.op is Op.EXPECTATION and any(part.op is Op.INDICATOR for part in term.subterms()):
            found.add("probability")
    return frozenset(found)
