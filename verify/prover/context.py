"""What is known at one place in a proof, sorted by how it can be used."""

from __future__ import annotations

import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import TYPE_CHECKING

from verify.kernel import Inference, Proof
from verify.kernel.algebra import Algebra, comparison
from verify.kernel.logic import expansion
from verify.kernel.polynomial import Polynomial, Quotient, TooLarge
from verify.properties import convex_set, differentiable, self_adjoint
from verify.prover import derive
from verify.prover.lebesgue import inner_products, speaks_of_classes
from verify.prover.tables import Tables
from verify.terms import OUTCOMES, REAL, Op, Sort, Space, Term, body_at, is_opaque, unnamed
from verify.terms.build import fresh, negation, norm, variable

if TYPE_CHECKING:
    from verify.prover.rows import Row
    from verify.prover.tools import Tool


_CHANGING = (list, dict, set)


class OutOfTime(Exception):
    pass


@dataclass
class Search:
    """What all the contexts of one attempt share."""

    deadline: float
    thorough: bool = False
    tools: Sequence[Tool] = ()
    is_inductive: bool = False  # the author's reason is "induction"
    was_cut_short: bool = False  # some budget ran out, so a failure says little about the facts
    tables: Tables = field(default_factory=Tables)
    unenclosed: set[Hashable] = field(default_factory=set)  # signs that no enclosure showed on a box
    forms: dict[Hashable, Hashable] = field(default_factory=dict)  # of terms, in each algebra
    grams: dict[Hashable, Quotient] = field(default_factory=dict)  # inner products of vectors, in each algebra

    def __post_init__(self) -> None:
        self._numbers = count(1)

    def tick(self) -> float:
        """The seconds left."""
        left = self.deadline - time.monotonic()
        if left <= 0:
            raise OutOfTime
        return left

    def within(self, seconds: float, attempt: Callable[[], Proof | None]) -> Proof | None:
        """An attempt that is given up after so long, or if it grows too large, while the search goes on."""
        deadline, self.deadline = self.deadline, min(self.deadline, time.monotonic() + seconds)
        try:
            return attempt()
        except (OutOfTime, TooLarge):
            return None
        finally:
            self.deadline = deadline
            self.tick()

    def quickly(self, seconds: float, attempt: Callable[[], Proof | None]) -> Proof | None:
        """As `within`, and without what only the thorough search tries."""
        thorough, self.thorough = self.thorough, False
        try:
            return self.within(seconds, attempt)
        finally:
            self.thorough = thorough

    def fresh(self, name: str, sort: Sort) -> Term:
        """No reader makes a name with this mark."""
        return variable(f"{name[0] if name[0].isalpha() else 'u'}#{next(self._numbers)}", sort)


class Context:
    def __init__(self, search: Search) -> None:
        self.search = search
        self.atoms = search.tables.atoms
        self.algebra = search.tables.algebra()
        self.using: tuple[Proof, ...] = ()  # what the algebra knows

        self.known: dict[Term, Proof] = {}
        self.relations: list[Proof] = []
        self.properties: list[Proof] = []
        self.others: list[Proof] = []  # memberships, inclusions, integrability…
        self.universals: list[Proof] = []
        self.conditionals: list[Proof] = []
        self.disjunctions: list[Proof] = []
        self.denials: list[Proof] = []
        self.cited: list[Proof] = []  # what the author's reasons gave

        self.written: list[Term] = []  # whose points and vectors are tried first
        self.nearby: list[Term] = []  # and these next
        self.named_points: list[Term] = []
        self.defined_points: list[Term] = []  # by the statement; a wide search tries them
        self.done: set[Hashable] = set()  # instances made, equations solved, cases split
        self.signs: dict[Polynomial, Row] = {}  # keyed by the polynomial shown to be nonnegative
        self.shown: dict[Term, Proof] = {}  # side conditions
        self.about: dict[int, list[Proof]] = {}  # what the definitions say of an atom
        self.failed: set[Hashable] = set()  # not inherited: a child knows more
        self.exhausted: set[Hashable] = set()  # failures, each marked with how much was known
        self.by_atoms: dict[frozenset[int], tuple[Proof, ...]] = {}  # inequalities with no denominator
        self.indexed: tuple[Algebra, int] | None = None  # how many of the relations that covers, and in which algebra
        self.rows: dict[Hashable, list[Row]] = {}  # in the present algebra
        self._witnesses: list[tuple[Term, Proof]] = []

    def child(self, *facts: Proof) -> Context:
        """A context to try things in. Pass what it proves through its `close`."""
        child = object.__new__(Context)
        vars(child).update(
            {name: held.copy() if type(held) in _CHANGING else held for name, held in vars(self).items()}
        )
        child.failed, child._witnesses = set(), []
        for fact in facts:
            child.add(fact)
        return child

    def assuming(self, formula: Term) -> Context:
        child = self.child(derive.assume(formula))
        child.written.append(formula)
        return child

    def forget(self, fact: Proof) -> None:
        for facts in (self.relations, self.universals, self.conditionals):
            if fact in facts:
                facts.remove(fact)
        del self.known[fact.conclusion]
        self.exhausted, self.indexed = set(), None

    def close(self, proof: Proof) -> Proof:
        """Free the proof of the witnesses that this context has named."""
        for witness, existence in reversed(self._witnesses):
            proof = Inference("obtain", proof.conclusion, (existence, proof), (witness,))
        return proof

    def value(self, term: Term) -> Quotient:
        return self.algebra.value(term)

    def form(self, term: Term) -> Hashable:
        key = self.algebra, term
        if key not in self.search.forms:
            self.search.forms[key] = self.algebra.form(term)
        return self.search.forms[key]

    def term(self, value: Quotient | Polynomial, space: Space = REAL) -> Term:
        return self.search.tables.reifier.term(value, space)

    def atom(self, index: int) -> Term:
        return self.search.tables.reifier.atom(index)

    def learn(self, fact: Proof) -> None:
        """Let the normal form use the fact."""
        if all(fact.conclusion is not used.conclusion for used in self.using):
            self.algebra = self.algebra.knowing(fact.conclusion)
            self.using += (fact,)
            self.rows = {}

    def restated(self, proof: Proof, formula: Term) -> Proof:
        """The same fact in other words, which must have the same normal form."""
        return proof if proof.conclusion is formula else Inference("normal form", formula, (proof,), using=self.using)

    def find(self, formula: Term, among: Sequence[Proof]) -> Proof | None:
        form = self.form(formula)
        for fact in among:
            if fact.conclusion.op is formula.op and self.form(fact.conclusion) == form:
                return self.restated(fact, formula)
        return None

    def add(self, fact: Proof) -> None:
        formula = fact.conclusion
        if formula in self.known:
            return
        self.known[formula] = fact
        if (compared := comparison(formula)) is not None:
            self.relations.append(fact)
            if speaks_of_classes(formula):
                difference = compared[1]
                for conditional in inner_products(self, difference if difference.sort == REAL else norm(difference)):
                    self.add(conditional)
        elif formula.op is Op.AND:
            for part in derive.parts(fact):
                self.add(part)
        elif formula.op is Op.HAS:
            self._add_property(fact)
        elif formula.op is Op.EXISTS:
            witness = self.search.fresh(formula.args[0].name, formula.args[0].sort)
            self._witnesses.append((witness, fact))
            self.named_points.append(witness)
            self.written.append(body_at(formula, witness))
            self.add(derive.assume(body_at(formula, witness)))
        elif formula.op is Op.NOT:
            self._add_denial(fact)
        elif formula.op in (Op.FORALL, Op.IMPLIES, Op.OR):
            {Op.FORALL: self.universals, Op.IMPLIES: self.conditionals, Op.OR: self.disjunctions}[formula.op].append(
                fact
            )
            if formula.op is Op.FORALL and formula.args[0].sort == OUTCOMES and formula.args[1].op is Op.HAS:
                self._add_fixed_signs(fact)
        else:
            self.others.append(fact)
            if formula.op is Op.NATURAL:
                closure = derive.rule("natural", a=formula.args[0], b=formula.args[0])
                self.add(derive.parts(derive.detach(closure, derive.join([fact, fact])))[0])
            if formula.op is not Op.SUBSET and expansion(formula) is not None:
                self.add(derive.unfold(fact))

    def meet(self, outcome: Term) -> None:
        """Take at this outcome what is almost surely true of a random function, so that lemmas can match it."""
        for universal in list(self.universals):
            bound, body = universal.conclusion.args
            if bound.sort == OUTCOMES and body.op is Op.HAS:
                self.add(derive.specialize(universal, [outcome]))

    def _add_fixed_signs(self, fact: Proof) -> None:
        """A property that holds almost surely gives the sign of its constant, if that is not random."""
        outcome = fresh("omega#", OUTCOMES, fact.conclusion)
        meaning = derive.unfold(derive.specialize(fact, [outcome]))
        for part in derive.parts(meaning) if meaning.conclusion.op is Op.AND else ():
            if comparison(part.conclusion) is not None and outcome not in part.conclusion.free:
                self.add(part)

    def _add_denial(self, fact: Proof) -> None:
        denied = fact.conclusion.args[0]
        if denied.op is not Op.OR:
            self.denials.append(fact)
            return
        for case in denied.args:
            falsity = derive.absurd(Inference("either", denied, (derive.assume(case),)), fact)
            self.add(Inference("contradiction", negation(case), (falsity,), (case,)))

    def _add_property(self, fact: Proof) -> None:
        self.properties.append(fact)
        name, subject = fact.conclusion.data, unnamed(fact.conclusion.args[0])
        if name in (differentiable.name, self_adjoint.name) and (
            subject.op is Op.VARIABLE or (name == differentiable.name and is_opaque(subject))
        ):
            self.learn(self.restated(fact, Term(Op.HAS, (subject,), name)))
        elif name not in (differentiable.name, convex_set.name):  # these two are used on demand
            self.add(derive.unfold(fact))


Prove = Callable[[Context, Term], Proof | None]


def consequence(context: Context, conditional: Proof, prove: Prove) -> Proof | None:
    """What an implication gives, if its condition can be proved."""
    guard = prove(context, conditional.conclusion.args[0])
    return None if guard is None else derive.detach(conditional, guard)


def freed(context: Context, fact: Proof, prove: Prove) -> Proof | None:
    """The fact without its conditions, if they hold."""
    while fact.conclusion.op is Op.IMPLIES:
        if (rest := consequence(context, fact, prove)) is None:
            return None
        fact = rest
    return fact
