"""Applying lemmas: their property hypotheses are matched with the properties that are known."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from verify.kernel import RULES, Proof
from verify.properties import meaning, minimizer
from verify.prover import derive
from verify.prover.context import Context
from verify.prover.instances import solve_for
from verify.prover.mentions import VECTOR, Mentions, core_of, mentions_in
from verify.terms import OUTCOMES, REAL, Family, Goal, Map, Op, Space, Term, body_at, substitute, unnamed
from verify.terms.build import as_map, domain_of, fresh, function, variable, whole
from verify.terms.sorts import Subset, matching_spaces, respace

Binding = Mapping[Term, Term]


class Occasion(Enum):
    """When a lemma that nobody has cited is applied."""

    PROPERTIES = auto()  # those that it assumes are known
    WEAKER_CONSTANT = auto()  # its conclusion is wanted, and it assumes the same property with another constant
    INEQUALITY = auto()  # a hypothesis spells out the inequality between gradients that it assumes
    FORMULA = auto()  # a point minimizes a formula of the shape that it assumes
    FAMILY = auto()  # a function is the sum of a family
    SUM = auto()  # it bounds a norm or a function at a sum of vectors, and one is written


@dataclass(frozen=True, eq=False)
class Tool:
    """A rule, or a lemma that will be proved if the certificate turns out to need it."""

    name: str
    hypotheses: tuple[Term, ...]
    conclusion: Term
    bindings: tuple[tuple[str, Term], ...] = ()
    is_cited: bool = False

    @cached_property
    def formula(self) -> Term:
        return RULES[self.name].formula() if self.name in RULES else meaning(Goal(self.hypotheses, self.conclusion))

    @cached_property
    def variables(self) -> frozenset[Term]:
        return self.conclusion.free.union(*(hypothesis.free for hypothesis in self.hypotheses))

    @cached_property
    def patterns(self) -> list[Term]:
        """The properties that it assumes. Those of sets come last, since a function's property names the set."""
        assumed = [hypothesis for hypothesis in self.hypotheses if hypothesis.op is Op.HAS]
        return sorted(assumed, key=lambda pattern: isinstance(pattern.args[0].sort, Subset))

    @cached_property
    def heads(self) -> set[str]:
        """The elementary functions and powers that it speaks of."""
        return {m.head for m in mentions_in(self.conclusion) if isinstance(m.head, str)} - {VECTOR, "sqrt", "base"}

    @cached_property
    def occasion(self) -> Occasion:
        claim = self.conclusion
        if any(h.op is Op.HAS and h.data == minimizer.name and h.args[0].op is Op.LAMBDA for h in self.hypotheses):
            return Occasion.FORMULA
        if claim.op is Op.HAS and any(h.data == claim.data and h.args[0] is claim.args[0] for h in self.hypotheses):
            return Occasion.WEAKER_CONSTANT
        if any(isinstance(free.sort, Family) for free in self.variables):
            return Occasion.FAMILY
        if claim.op is Op.LE and any(term.op is Op.SUM for term in claim.args[0].subterms()):
            return Occasion.SUM
        return Occasion.INEQUALITY if any(map(is_two_point, self.hypotheses)) else Occasion.PROPERTIES


def is_two_point(formula: Term) -> bool:
    """Whether it is an inequality, for every two points, that speaks of a gradient."""
    variables, body = core_of(formula)
    if formula.op is not Op.FORALL or len(variables) != 2 or variables[0].sort != variables[1].sort:
        return False
    return body.op in (Op.LE, Op.GE) and any(term.op is Op.GRADIENT for term in body.subterms())


def applications(context: Context, tool: Tool, mentions: Mentions) -> Iterator[Proof]:
    """The tool for each new match, still universal in the variables that the match leaves open."""
    if not tool.is_cited and not _is_called_for(context, tool, mentions):
        return
    variables = {free.name: free for free in tool.variables}
    given: Binding | None = {}
    for name, value in tool.bindings:
        if given is not None and name in variables:
            given = _bind(given, variables[name], as_map(value) if isinstance(variables[name].sort, Map) else value)
    given = given and _with_held_constants(context, tool, given)
    for outcome in {free for _, value in tool.bindings for free in value.free if free.sort == OUTCOMES}:
        context.meet(outcome)
    for matched in _matches(context, tool.patterns, given) if given is not None else ():
        for binding in _aimed(context, tool, matched, mentions):
            key = "applied", tool.name, frozenset(binding.items())
            if key not in context.done and (proof := _universal(context, tool, binding)) is not None:
                context.done.add(key)
                yield proof


def _is_called_for(context: Context, tool: Tool, mentions: Mentions) -> bool:
    """The cheap tests come first, since nearly every tool fails them."""
    if not tool.patterns:
        if tool.heads and not any(map(mentions.has, tool.heads)):
            return False
    elif not tool.bindings and tool.patterns[0].free:
        if all(fact.conclusion.data != tool.patterns[0].data for fact in context.properties):
            return False
    return bool(tool.bindings) or tool.occasion is Occasion.PROPERTIES


def _with_held_constants(context: Context, tool: Tool, binding: Binding) -> Binding:
    """Where a random function is known to have a property only with another random constant, that one is taken."""
    result = dict(binding)
    for pattern in filter(_has_random_constant, tool.hypotheses):
        constant = pattern.args[1].args[1].args[0]
        if not pattern.free <= binding.keys():
            continue
        outcome = fresh("omega", OUTCOMES, *binding.values(), *(fact.conclusion for fact in context.universals))
        wanted = body_at(substitute(pattern, binding, _spaces(binding)), outcome)
        sure = [fact.conclusion for fact in context.universals if fact.conclusion.args[0].sort == OUTCOMES]
        held = [body_at(each, outcome) for each in sure if each.args[1].data == wanted.data]
        constants = [each.args[1] for each in held if each.args[0] is wanted.args[0]]
        if constants and wanted.args[1] not in constants and outcome in constants[0].free:
            result[constant] = function(outcome, constants[0])
    return result


def _has_random_constant(hypothesis: Term) -> bool:
    """Whether it is like "F[ω] is K(ω)-Lipschitz almost surely"."""
    match hypothesis.op, hypothesis.args:
        case Op.FORALL, (outcome, Term(op=Op.HAS, args=(_, Term(op=Op.APPLY, args=(constant, point)), *_))):
            return outcome.sort == OUTCOMES and point is outcome and constant.op is Op.VARIABLE
    return False


def weakenings(context: Context, goal: Term) -> Iterator[Proof]:
    """Implications that lead to a property from the same one with another constant."""
    for tool in context.search.tools:
        if tool.conclusion.data == goal.data and tool.occasion is Occasion.WEAKER_CONSTANT:
            if (wanted := _match(context, tool.conclusion, goal, {})) is not None:
                held = next(hypothesis for hypothesis in tool.hypotheses if hypothesis.data == goal.data)
                for fact in [fact.conclusion for fact in context.properties if fact.conclusion.data == goal.data]:
                    binding = _match(context, held, fact, wanted)
                    if binding and (proof := _universal(context, tool, {**binding, **wanted})) is not None:
                        yield proof


def _aimed(context: Context, tool: Tool, binding: Binding, mentions: Mentions) -> Iterator[Binding]:
    """A lemma about a sum or composition is applied only to one that is mentioned: there is no end to the others."""
    subject = tool.conclusion.args[0] if tool.conclusion.op is Op.HAS else None
    is_chosen = tool.is_cited or bool(tool.bindings)
    if subject is None or unnamed(subject).op is Op.VARIABLE or is_chosen or not isinstance(subject.sort, Map):
        yield binding
        return
    weights = {free: variable(f"?{free.name}") for free in sorted(subject.free - binding.keys(), key=lambda v: v.name)}
    if any(free.sort != REAL for free in weights):
        return
    built = substitute(subject, {**binding, **weights}, _spaces(binding))
    form = context.form
    having = [fact.conclusion.args[0] for fact in context.properties if fact.conclusion.data == tool.conclusion.data]
    covered = {form(f) for f in [*having, *binding.values()] if f.sort == built.sort}
    for formula in (f for f in mentions.formulas if f.sort == built.sort and form(f) not in covered):
        point = variable("??", domain_of(built))
        if (solution := solve_for(context, built(point) - formula(point), list(weights.values()), point)) is not None:
            yield {**binding, **{free: solution[unknown] for free, unknown in weights.items()}}


def _spaces(binding: Binding) -> dict[Space, Space]:
    return {old: new for free, value in binding.items() for old, new in matching_spaces(free.sort, value.sort).items()}


def _bind(binding: Binding, free: Term, value: Term) -> Binding | None:
    if type(free.sort) is not type(value.sort):
        return None
    extended = {**binding, free: value}
    spaces = _spaces(extended)
    return extended if all(respace(old.sort, spaces) == new.sort for old, new in extended.items()) else None


def _matches(context: Context, patterns: Sequence[Term], binding: Binding) -> Iterator[Binding]:
    if not patterns:
        yield binding
        return
    context.search.tick()
    pattern, *rest = patterns
    matched = False
    for fact in list(context.properties):
        if fact.conclusion.data == pattern.data and (extended := _match(context, pattern, fact.conclusion, binding)):
            matched = True
            yield from _matches(context, rest, extended)
    if not matched and pattern.free <= binding.keys():  # it may still be provable
        yield from _matches(context, rest, binding)


def _match(context: Context, pattern: Term, fact: Term, binding: Binding) -> Binding | None:
    result: Binding | None = binding
    for wanted, held in zip(pattern.args, fact.args, strict=True):
        if result is None or wanted.op is not Op.VARIABLE:
            continue  # left to the proof of the hypothesis
        is_domain = isinstance(wanted.sort, Subset) and wanted is not pattern.args[0]
        if wanted not in result or (is_domain and result[wanted].op is Op.WHOLE):
            result = _bind(result, wanted, held)
        elif not is_domain and context.form(result[wanted]) != context.form(held):
            return None
    return result


def _universal(context: Context, tool: Tool, binding: Binding) -> Proof | None:
    spaces = _spaces(binding)
    values, opened = dict(binding), []
    for free in sorted(tool.formula.free - binding.keys(), key=lambda free: free.name):
        sort = respace(free.sort, spaces)
        if isinstance(sort, Space):
            opened.append(values.setdefault(free, context.search.fresh(free.name, sort)))
        elif isinstance(sort, Subset):
            values[free] = whole(sort.space)
        else:
            return None
    proof = derive.cite(tool.name, tool.formula, values)
    for free in reversed(opened):
        proof = derive.generalize(free, proof)
    return proof
