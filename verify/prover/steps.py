"""A goal among the steps of its proof: which of them it may use, and how they become facts."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import islice

from verify.kernel import Citation, Inference, Proof, Theorem
from verify.properties import demanded, granted, meaning
from verify.prover import derive, goals
from verify.prover.context import Context, Prove, Search
from verify.terms import Goal, Lemma, Op, Space, Term

SHORT_PROOF = 16  # steps. In a longer one, a step is first tried with only some of those before it:
LATEST_STEPS = 4
RELATED_STEPS = 4
MAX_NEARBY = 40  # steps whose points a wide search tries


def step_name(lemma: Lemma, index: int) -> str:
    return f"step {index + 1} of {lemma.id}"


class Progress:
    """What is proved of one lemma. A step is its index, and None is the claim."""

    def __init__(self, lemma: Lemma) -> None:
        self.lemma = lemma
        self.theorems: dict[int | None, Theorem] = {}
        self.settled: set[tuple[tuple[Term, ...], Term]] = set()  # conditions that follow from hypotheses

    def goal(self, step: int | None) -> Goal:
        return self.lemma.goal(None if step is None else self.lemma.steps[step])

    @cached_property
    def named(self) -> dict[str, int]:
        return {step_name(self.lemma, index): index for index in range(len(self.lemma.steps))}

    @cached_property
    def _chain_starts(self) -> list[int]:
        starts: list[int] = []
        for index, step in enumerate(self.lemma.steps):
            starts.append(starts[-1] if step.continues and starts else index)
        return starts

    @cached_property
    def _writing(self) -> dict[Term, list[int]]:
        """The steps in which each term is written."""
        found: dict[Term, list[int]] = {}
        for index, step in enumerate(self.lemma.steps):
            for term in step.formula.subterms():
                found.setdefault(term, []).append(index)
        return found

    def before(self, step: int | None) -> range:
        """The steps that it may use: all for the claim, and for a step those before its own chain."""
        return range(len(self.lemma.steps) if step is None else self._chain_starts[step])

    def usable(self, step: int | None) -> dict[int, Theorem]:
        return {index: self.theorems[index] for index in self.before(step) if index in self.theorems}

    def likely(self, step: int | None) -> dict[int, Theorem] | None:
        """The latest usable steps, and those that share its rarest terms. None where all are to be tried at once."""
        before = self.before(step)
        if step is None or len(before) <= SHORT_PROOF:
            return None
        latest = before[-LATEST_STEPS:]
        sharing = sorted((self._writing[term] for term in self.lemma.steps[step].formula.subterms()), key=len)
        ends = [(indices, bisect_left(indices, latest[0])) for indices in sharing]
        related = dict.fromkeys(i for indices, end in ends for i in indices[max(0, end - 2) : end])
        chosen = sorted([*latest, *islice(related, RELATED_STEPS)])
        return {index: self.theorems[index] for index in chosen if index in self.theorems}


def context_of(search: Search, lemma: Lemma, goal: Goal, steps: Mapping[int, Theorem]) -> Context:
    context = Context(search)
    for hypothesis in goal.hypotheses:
        context.add(derive.assume(granted(hypothesis)))
        if hypothesis.op is not Op.DEFINED:
            context.written.append(hypothesis)
    context.defined_points += _points(goal.hypotheses[: len(lemma.hypotheses)])
    context.named_points += _points(goal.hypotheses[len(lemma.hypotheses) :])
    first = max(0, max(steps, default=0) - MAX_NEARBY // 2) if len(lemma.steps) > MAX_NEARBY else 0
    context.nearby += [step.formula for step in lemma.steps[first : first + MAX_NEARBY]]
    from_hypotheses = len(context.universals)
    for index, theorem in steps.items():
        as_it_stands, general = _step_facts(lemma, index, theorem)
        context.add(as_it_stands)
        given = {formula for formula in lemma.steps[index].given if formula.op is not Op.DEFINED}
        if not given or not given <= set(goal.hypotheses):  # within its own block it is meant as it stands
            context.add(general)
    context.cited += context.universals[from_hypotheses:]
    return context


def _points(hypotheses: Sequence[Term]) -> list[Term]:
    return [h.args[0] for h in hypotheses if h.op is Op.DEFINED and isinstance(h.args[0].sort, Space)]


def find_certificate(
    search: Search, lemma: Lemma, goal: Goal, steps: Mapping[int, Theorem], prove: Prove = goals.prove
) -> Proof | None:
    context = context_of(search, lemma, goal, steps)
    proof = prove(context, demanded(goal.conclusion))
    if proof is None:
        return None
    together = meaning(goal).args[0]
    return derive.discharge(together, _under(context.close(proof), derive.assume(together)))


def _under(proof: Proof, conjunction: Proof) -> Proof:
    """A proof that assumes some parts of a conjunction, from the conjunction."""
    assumed = {node.conclusion for node in derive.nodes(proof) if isinstance(node, Inference) and node.rule == "assume"}
    for formula in filter(assumed.__contains__, conjunction.conclusion.args):
        proof = derive.detach(derive.discharge(formula, proof), Inference("pick", formula, (conjunction,)))
    return proof


def _step_facts(lemma: Lemma, index: int, theorem: Theorem) -> tuple[Proof, Proof]:
    """A proved step, as it stands and for all values of the variables that the proof introduced."""
    statement = meaning(theorem.goal)
    premises = statement.args[0].args
    fact = derive.detach(Citation(step_name(lemma, index), statement), derive.join(list(map(derive.assume, premises))))
    fixed = lemma.claim.free.union(*(hypothesis.formula.free for hypothesis in lemma.hypotheses))
    if given := [
        premise for premise in premises[len(lemma.hypotheses) :] if premise not in premises[: len(lemma.hypotheses)]
    ]:
        together = Term(Op.AND, tuple(given))
        fact = derive.discharge(together, _under(fact, derive.assume(together)))
    general = fact
    for free in sorted(fact.conclusion.free - fixed, key=lambda free: free.name):
        if isinstance(free.sort, Space):
            general = derive.generalize(free, general)
    return fact, general
