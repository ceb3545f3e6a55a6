"""Lemmas under construction: hypotheses, a claim, and the steps of a proof."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, Self, TypeAlias, overload

from verify import terms
from verify.printing import symbol_name, text
from verify.symbolic.errors import LanguageError, author_source
from verify.symbolic.literals import checked_name
from verify.symbolic.objects import Operator, Point
from verify.symbolic.scalar import Real, Scalar
from verify.symbolic.value import Statement, V, Value, construct, to_formula, to_term
from verify.terms import Hypothesis, Op, Reason, Step, Term, build

Reasons: TypeAlias = "str | Lemma | Reason | Sequence[str | Lemma | Reason] | None"
Side: TypeAlias = Point | Operator[Any, Any]


class Lemma:
    """A result and its proof. Lemmas sort by where they are defined."""

    def __init__(self, id: str, title: str = "", *, erratum: bool = False, standard: bool = False) -> None:
        if not isinstance(id, str) or not id.strip() or not id.isprintable() or not isinstance(title, str):
            raise LanguageError('a lemma takes an id and a title, both text: Lemma("step", "One step")')
        self.id = id
        # The fields that are complete so far. Its claim is a placeholder until `_claimed`.
        self._draft = terms.Lemma(id, (), build.FALSE, (), (), title, author_source(), erratum, standard)
        self._claimed = False
        self._given: tuple[Term, ...] = ()
        self._symbols: dict[str, Term] = {}  # by printed name
        self._proof_names: set[Term] = set()
        self._chains: list[Chain] = []
        self._unopened: list[terms.Source] = []  # calls of `given` whose blocks have not begun

    @classmethod
    def from_statement(cls, statement: terms.Lemma) -> Self:
        """The inverse of `statement`."""
        lemma = cls(statement.id)
        lemma._draft, lemma._claimed = statement, True
        return lemma

    def statement(self) -> terms.Lemma:
        """A frozen copy, in terms."""
        if not self._claimed:
            raise LanguageError(f"the lemma {self.id} has no claim")
        for chain in self._chains:
            if chain._last is None:
                raise LanguageError(f"the chain on line {chain._source.line} of the lemma {self.id} has no step")
        for source in self._unopened:
            raise LanguageError(f"given on line {source.line} of the lemma {self.id} needs a block: `with ….given(…):`")
        return self._draft

    @property
    def draft(self) -> tuple[terms.Lemma, bool]:
        """What is written so far, for display, and whether that includes the claim."""
        return self._draft, self._claimed

    @property
    def source(self) -> terms.Source | None:
        return self._draft.source

    def __lt__(self, other: Lemma) -> bool:
        return self._place() < other._place()

    def _place(self) -> tuple[str, int]:
        return (self.source.file, self.source.line) if self.source else ("", 0)

    def __repr__(self) -> str:
        return f"Lemma({self.id!r})"

    def assume(self, *hypotheses: Statement) -> None:
        added = tuple(Hypothesis(self._stated(hypothesis), author_source()) for hypothesis in hypotheses)
        self._draft = replace(self._draft, hypotheses=self._draft.hypotheses + added)

    @overload
    def define(self, name: str, value: Real) -> Scalar: ...
    @overload
    def define(self, name: str, value: V) -> V: ...
    def define(self, name: str, value: object) -> Any:
        """Name a value in the statement. This assumes that it is defined: its divisors are nonzero, and so on."""
        symbol = _named(name, value)
        self.assume(construct(build.defined, symbol))
        return symbol

    def claim(self, statement: Statement, by: Reasons = None) -> None:
        if self._claimed:
            raise LanguageError(f"the lemma {self.id} already has a claim: join the two with all_of")
        self._draft = replace(self._draft, claim=self._stated(statement), reasons=_reasons(by))
        self._claimed = True

    def have(self, statement: Statement, by: Reasons = None) -> None:
        """One step, which may be any statement."""
        self._step(to_formula(statement), by)

    def chain(self, start: Side) -> Chain:
        self._chains.append(Chain(self, to_term(start)))
        return self._chains[-1]

    @overload
    def let(self, name: str, value: Real) -> Scalar: ...
    @overload
    def let(self, name: str, value: V) -> V: ...
    def let(self, name: str, value: object) -> Any:
        """Name a value for the later steps, to the end of the `given` block that this is in, if any."""
        symbol = _named(name, value)
        if self._symbols.get(_printed(symbol.term)) is not symbol.term:
            self._proof_names.add(symbol.term)
        self._given += (self._noted(build.defined(symbol.term)),)
        return symbol

    def given(self, *conditions: Statement) -> AbstractContextManager[None]:
        """The steps inside the block are judged under these conditions too."""
        self._unopened.append(author_source())
        return self._block(conditions, self._unopened[-1])

    @contextmanager
    def _block(self, conditions: Sequence[Statement], source: terms.Source) -> Iterator[None]:
        self._unopened.remove(source)
        outer = self._given
        self._given += tuple(self._noted(to_formula(condition)) for condition in conditions)
        try:
            yield
        finally:
            self._given = outer
            ended = self._proof_names - {part for formula in outer for part in formula.subterms()}
            self._symbols = {name: symbol for name, symbol in self._symbols.items() if symbol not in ended}

    def _step(self, formula: Term, by: Reasons, after: Step | None = None) -> Step:
        steps = self._draft.steps
        continues = bool(steps) and steps[-1] is after
        step = Step(self._noted(formula), self._given, _reasons(by), author_source(), continues)
        self._draft = replace(self._draft, steps=(*steps, step))
        return step

    def _stated(self, statement: Statement) -> Term:
        """A formula of the statement, which nothing from the proof may enter."""
        formula = to_formula(statement)
        if any(given.op is not Op.DEFINED for given in self._given):
            raise LanguageError("assume, define and claim belong outside `with given(…)`, which is for steps")
        for part in formula.subterms():
            if part in self._proof_names:
                raise LanguageError(f"{part.name} is named in the proof: use define, not let, to use it in a statement")
        return self._noted(formula)

    def _noted(self, formula: Term) -> Term:
        """Within a lemma, one name means one thing."""
        for part in formula.subterms():
            if part.op is Op.NAMED or part in formula.free:
                known = self._symbols.setdefault(_printed(part), part)
                if known is not part:
                    raise LanguageError(f"in {self.id}, one name has two meanings: {_told(known)} and {_told(part)}")
        return formula


class Chain:
    """Each method adds one step, from where the chain has got to."""

    def __init__(self, lemma: Lemma, start: Term) -> None:
        self.lemma, self._left, self._source = lemma, start, author_source()
        self._last: Step | None = None

    def eq(self, right: Side, by: Reasons = None) -> Self:
        return self._link(Op.EQ, right, by)

    def le(self, right: Real, by: Reasons = None) -> Self:
        return self._link(Op.LE, right, by)

    def lt(self, right: Real, by: Reasons = None) -> Self:
        return self._link(Op.LT, right, by)

    def ge(self, right: Real, by: Reasons = None) -> Self:
        return self._link(Op.GE, right, by)

    def gt(self, right: Real, by: Reasons = None) -> Self:
        return self._link(Op.GT, right, by)

    def _link(self, op: Op, right: Side, by: Reasons) -> Self:
        relation: Statement = construct(partial(build.relation, op), self._left, right)
        self._last = self.lemma._step(relation.term, by, after=self._last)
        self._left = relation.term.args[1]
        return self


def cite(result: str | Lemma, /, **bindings: Value | Real) -> Reason:
    """A reason that gives values to the cited result's variables, by name."""
    if not isinstance(result, str | Lemma):
        raise LanguageError(f"a reason is text, a lemma or cite(…), but got an object of type {type(result).__name__}")
    if isinstance(result, Lemma) and result._claimed:
        goal = result._draft.goal()
        parts = (part for formula in (*goal.hypotheses, goal.conclusion) for part in formula.subterms())
        if unknown := bindings.keys() - {part.name for part in parts if part.op in (Op.VARIABLE, Op.NAMED)}:
            raise LanguageError(f"the lemma {result.id} has no variable named {min(unknown)}")
    values = tuple((name, to_term(value)) for name, value in bindings.items())
    return Reason(result if isinstance(result, str) else result.id, values)


def _reasons(by: Reasons) -> tuple[Reason, ...]:
    if by is None:
        return ()
    reasons = by if isinstance(by, Sequence) and not isinstance(by, str) else [by]
    return tuple(reason if isinstance(reason, Reason) else cite(reason) for reason in reasons)


def _named(name: str, value: object) -> Value:
    return construct(partial(build.named, checked_name(name)), value)


def _printed(symbol: Term) -> str:
    return symbol_name(symbol.name, symbol.sort)


def _told(symbol: Term) -> str:
    return f"{symbol.name} := {text(symbol.args[0])}" if symbol.op is Op.NAMED else f"{symbol.name} ({symbol.sort})"
