"""Proving whole lemmas: which results each may use, and getting its certificate past the kernel."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace

from verify.kernel import RULES, Citation, Proof, Rejected, Theorem, check, premises_of
from verify.kernel.polynomial import TooLarge
from verify.properties import demanded, granted, has_projection, has_prox, meaning
from verify.prover import derive, goals
from verify.prover.conditions import side
from verify.prover.context import Context, OutOfTime, Prove, Search
from verify.prover.exchange import Exchange
from verify.prover.mentions import conjuncts
from verify.prover.tools import Tool
from verify.terms import Goal, Lemma, Op, Reason, Space, Term
from verify.terms.build import FALSE, forall, implies

# Rules that apply wherever their function is written. The search itself knows when to use the others.
AUTOMATIC_RULES = ("exp", "log", "circle", "natural-power")
CONDITION_SECONDS = 0.5


@dataclass(frozen=True)
class Failure:
    reason: str


INSUFFICIENT = Failure("no proof was found: the known facts were insufficient")
OUT_OF_BUDGET = Failure("no proof was found: the search ran out of budget")


def _rule_tool(name: str) -> Tool | None:
    rule = RULES.get(name)
    if rule is None or rule.statement is None:
        return None
    return Tool(name, rule.formula(), rule.statement.hypotheses, rule.statement.conclusion)


def step_name(lemma: Lemma, index: int) -> str:
    return f"step {index + 1} of {lemma.id}"


class Prover:
    """A lemma may use those before it in `known`: the standard ones, and any that it cites."""

    def __init__(self, known: Sequence[Lemma]) -> None:
        self._known = list(known)
        self._citing_deadline = 0.0
        self._exchange: Exchange | None = None
        self._theorems: dict[tuple[Lemma, int | None], Theorem] = {}
        self._settled: set[tuple[tuple[Term, ...], Term]] = set()  # conditions that follow from hypotheses
        self._unproved: set[Lemma] = set()
        self._tools: dict[Lemma, Tool] = {}

    def with_known(self, known: Sequence[Lemma], *, seconds: float, exchange: Exchange | None = None) -> "Prover":
        """A prover for other lemmas, which keeps what this one has proved: a theorem holds wherever it is cited.

        For so many seconds from now, proving a cited lemma may outlast the time given to the goal that cites it.
        """
        other = copy(self)
        other._known, other._citing_deadline = list(known), time.monotonic() + seconds
        other._exchange = exchange
        return other

    def prove(self, lemma: Lemma, step: int | None, *, thorough: bool, seconds: float) -> Theorem | Failure:
        """A step by its index, or the claim. The steps that are proved already may be used."""
        if (lemma, step) not in self._theorems:
            goal, deadline = lemma.goal(None if step is None else lemma.steps[step]), time.monotonic() + seconds
            received = self._received(lemma, step, goal, deadline)
            result = received or self._attempt(lemma, step, goal, thorough, deadline)
            if isinstance(result, Failure):
                return result
            self._theorems[lemma, step] = result
            if self._exchange and not received:
                self._exchange.put(lemma, step, result.certificate)
        return self._theorems[lemma, step]

    def at_once(self, lemma: Lemma, step: int, *, seconds: float) -> Theorem | None:
        """A step that follows from the proved ones by signs and linear arithmetic alone, whatever reasons it gives."""
        goal, deadline = lemma.goal(lemma.steps[step]), time.monotonic() + seconds
        search = Search(deadline, tools=self._available(lemma, ()))
        with suppress(OutOfTime, TooLarge, RecursionError, Rejected):
            if certificate := find_certificate(
                search, lemma, goal, dict(self._usable_steps(lemma, step)), goals.at_once
            ):
                return self._checked(lemma, step, goal, certificate, deadline)
        return None

    def contradiction(
        self, lemma: Lemma, step: int | None, *, seconds: float, hypotheses_only: bool = False
    ) -> Theorem | Failure:
        """That the goal's hypotheses cannot all hold, or not where its conclusion is defined."""
        goal = lemma.goal(None if step is None else lemma.steps[step])
        conditions = () if hypotheses_only else _conditions(goal.conclusion)
        bare = replace(lemma, steps=(), reasons=())
        return self._attempt(
            bare, None, Goal(goal.hypotheses + conditions, FALSE), False, time.monotonic() + seconds, lemma
        )

    def open_conditions(self, lemma: Lemma, step: int | None) -> tuple[Term, ...]:
        """What the conclusion takes for granted, and the hypotheses are not seen to give."""
        goal = lemma.goal(None if step is None else lemma.steps[step])
        remaining: list[Term] = []
        claimed = conjuncts(goal.conclusion)  # "x converges, and its limit is…" takes nothing for granted
        for condition in (condition for condition in _conditions(goal.conclusion) if condition not in claimed):
            if (goal.hypotheses, condition) not in self._settled:
                # Earlier conditions make this one meaningful, and are named if they are open.
                needed = Goal(goal.hypotheses + tuple(remaining), condition)
                if not self._follows(lemma, step, needed):
                    remaining.append(condition)
                elif not remaining:
                    self._settled.add((goal.hypotheses, condition))
        return tuple(remaining)

    def _follows(self, lemma: Lemma, step: int | None, goal: Goal) -> bool:
        """Unchecked, since it decides only whether the report names a condition."""
        steps = dict(self._usable_steps(lemma, step))
        for known, tools in (({}, []), (steps, self._available(lemma, ()))):
            search = Search(time.monotonic() + CONDITION_SECONDS, tools=tools)
            with suppress(OutOfTime, TooLarge, RecursionError):
                context = _context(search, lemma, goal, known)
                if side(context, goal.conclusion) or (tools and goals.prove(context, goal.conclusion, depth=0)):
                    return True
        return False

    def _earlier(self, lemma: Lemma) -> list[Lemma]:
        before = self._known[: self._known.index(lemma)] if lemma in self._known else self._known
        latest = {other.id: other for other in before if other.id not in RULES}
        return [other for other in latest.values() if not other.erratum and other not in self._unproved]

    def _available(self, lemma: Lemma, reasons: Sequence[Reason]) -> list[Tool]:
        named = {reason.text for reason in reasons}
        earlier = [other for other in self._earlier(lemma) if other.standard or other.id in named]
        for other in earlier:
            if other not in self._tools:
                goal = other.goal()
                self._tools[other] = Tool(other.id, meaning(goal), goal.hypotheses, goal.conclusion)
        by_id = {other.id: self._tools[other] for other in earlier}
        cited = [(by_id.get(reason.text) or _rule_tool(reason.text), reason) for reason in reasons]
        tools = [replace(tool, bindings=reason.bindings, is_cited=True) for tool, reason in cited if tool is not None]
        tools += filter(None, map(_rule_tool, AUTOMATIC_RULES))
        return tools + [self._tools[other] for other in earlier if other.standard]

    def _attempt(
        self, lemma: Lemma, step: int | None, goal: Goal, thorough: bool, deadline: float, place: Lemma | None = None
    ) -> Theorem | Failure:
        place = place or lemma
        reasons = lemma.reasons if step is None else lemma.steps[step].reasons
        try:
            while True:
                search = Search(deadline, thorough, self._available(place, reasons), Reason("induction") in reasons)
                if (
                    certificate := find_certificate(search, lemma, goal, dict(self._usable_steps(lemma, step)))
                ) is None:
                    return OUT_OF_BUDGET if search.was_cut_short else INSUFFICIENT
                if (theorem := self._checked(place, step, goal, certificate, deadline)) is not None:
                    return theorem  # or else search again, without what could not be proved
        except (OutOfTime, RecursionError):
            return OUT_OF_BUDGET
        except TooLarge as error:
            return Failure(f"no proof was found: {error}")
        except Rejected as error:
            return Failure(f"the kernel rejected the certificate that was found: {error}")

    def _received(self, lemma: Lemma, step: int | None, goal: Goal, deadline: float) -> Theorem | None:
        with suppress(Rejected, OutOfTime):
            if self._exchange and (certificate := self._exchange.get(lemma, step)) is not None:
                return self._checked(lemma, step, goal, certificate, deadline)
        return None

    def _checked(self, lemma: Lemma, step: int | None, goal: Goal, proof: Proof, deadline: float) -> Theorem | None:
        """None if it cites a lemma that cannot be proved."""
        theorems = {step_name(lemma, index): theorem for index, theorem in self._usable_steps(lemma, step)}
        earlier = {other.id: other for other in self._earlier(lemma)}
        for name in filter(earlier.__contains__, cited_names(proof)):
            if (theorem := self._establish(earlier[name], deadline)) is None:
                return None
            theorems[name] = theorem
        return check(goal, proof, theorems)

    def _usable_steps(self, lemma: Lemma, step: int | None) -> Iterator[tuple[int, Theorem]]:
        """All for the claim. For a step, those before its own chain."""
        end = len(lemma.steps) if step is None else step
        while step is not None and end > 0 and lemma.steps[end].continues:
            end -= 1
        yield from ((i, self._theorems[lemma, i]) for i in range(end) if (lemma, i) in self._theorems)

    def _establish(self, lemma: Lemma, deadline: float) -> Theorem | None:
        deadline = max(deadline, self._citing_deadline)
        for thorough in (False, True):
            if (lemma, None) not in self._theorems:
                for step in [*range(len(lemma.steps)), None]:
                    self.prove(lemma, step, thorough=thorough, seconds=deadline - time.monotonic())
        if (lemma, None) not in self._theorems:
            if time.monotonic() >= deadline:
                raise OutOfTime
            self._unproved.add(lemma)
        return self._theorems.get((lemma, None))


def _conditions(conclusion: Term) -> tuple[Term, ...]:
    if conclusion.op is Op.AND:
        return tuple(dict.fromkeys(condition for part in conclusion.args for condition in _conditions(part)))
    if conclusion.op in (Op.FORALL, Op.IMPLIES):
        return tuple(dict.fromkeys(_existence_conditions(conclusion)))
    guarded = demanded(conclusion)
    if guarded.op is not Op.IMPLIES:
        return ()
    return guarded.args[0].args if guarded.args[0].op is Op.AND else guarded.args[:1]


def _existence_conditions(conclusion: Term) -> list[Term]:
    """That its projections and proximal points exist, for the values that its quantifiers and premises allow."""
    match conclusion.op, conclusion.args:
        case Op.AND, parts:
            return [condition for part in parts for condition in _existence_conditions(part)]
        case Op.IMPLIES, (premise, rest):
            return [implies(premise, condition) for condition in _existence_conditions(rest)]
        case Op.FORALL, (bound, body):
            return [_for_every(bound, condition) for condition in _existence_conditions(body)]
    names = (has_projection.name, has_prox.name)
    return [condition for condition in _conditions(conclusion) if condition.op is Op.HAS and condition.data in names]


def _for_every(bound: Term, condition: Term) -> Term:
    core = condition
    while core.op is Op.IMPLIES:
        core = core.args[1]
    return forall([bound], condition) if bound in core.free else core


def cited_names(certificate: Proof) -> list[str]:
    seen, pending = {certificate: None}, [certificate]
    while pending:
        fresh = [premise for premise in premises_of(pending.pop()) if premise not in seen]
        seen.update(dict.fromkeys(fresh))
        pending += fresh
    return list(dict.fromkeys(node.name for node in seen if isinstance(node, Citation)))


def _context(search: Search, lemma: Lemma, goal: Goal, steps: dict[int, Theorem]) -> Context:
    context = Context(search)
    for hypothesis in goal.hypotheses:
        context.add(derive.assume(granted(hypothesis)))
        if hypothesis.op is not Op.DEFINED:
            context.written.append(hypothesis)
    introduced = [h.args[0] for h in goal.hypotheses[len(lemma.hypotheses) :] if h.op is Op.DEFINED]
    context.named_points += [term for term in introduced if isinstance(term.sort, Space)]
    context.nearby += [step.formula for step in lemma.steps]
    from_hypotheses = len(context.universals)
    for index, theorem in steps.items():
        as_it_stands, general = _step_facts(lemma, index, theorem)
        context.add(as_it_stands)
        given = {formula for formula in lemma.steps[index].given if formula.op is not Op.DEFINED}
        if not given or not given <= set(goal.hypotheses):  # within its own block it is meant as it stands
            context.add(general)
    context.cited += context.universals[from_hypotheses:]
    return context


def find_certificate(
    search: Search, lemma: Lemma, goal: Goal, steps: dict[int, Theorem], prove: Prove = goals.prove
) -> Proof | None:
    context = _context(search, lemma, goal, steps)
    proof = prove(context, demanded(goal.conclusion))
    if proof is None:
        return None
    together = meaning(goal).args[0]
    return derive.discharge(together, _under(context.close(proof), derive.assume(together)))


def _under(proof: Proof, conjunction: Proof) -> Proof:
    """A proof that assumes some parts of a conjunction, from the conjunction."""
    for part in derive.parts(conjunction):
        proof = derive.detach(derive.discharge(part.conclusion, proof), part)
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
