"""What "be convex and L-smooth on D" says of its subject."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from verify import properties
from verify.reader import chance, names, regions
from verify.reader.facts import Facts, integer
from verify.reader.formulas import Node
from verify.reader.products import pointwise
from verify.reader.scope import typed_at
from verify.reader.sentences import Phrase, Quality
from verify.reader.tokens import NotUnderstood, Unread, doubt, unsupported
from verify.reader.usage import listed_term
from verify.terms import OUTCOMES, REAL, Map, Op, Operator, Sort, Space, Subset, Term, build, euclidean

_PROPERTIES = {
    "smooth": properties.smooth,
    "LJ": properties.smooth,
    "BG": properties.bounded_derivative,
    "BJ": properties.bounded_derivative,
    "Lipschitz": properties.lipschitz,
    "UC": properties.conditioned,
    "PL": properties.polyak_lojasiewicz,
    "convex": properties.convex,
    "concave": properties.convex,
    "strongly convex": properties.strongly_convex,
    "differentiable": properties.differentiable,
    "bounded below": properties.bounded_below,
    "linear": properties.linear,
    "self-adjoint": properties.self_adjoint,
    "positive semidefinite": properties.positive_semidefinite,
    "coercive": properties.coercive,
}
_OF_SETS = {"convex": properties.convex_set, "bounded": properties.bounded_set}
_OF_VALUES: dict[str, Callable[[Term], Term]] = {
    "positive": lambda value: value > 0,
    "negative": lambda value: value < 0,
    "nonnegative": lambda value: value >= 0,
    "nonzero": lambda value: build.unequal(value, 0),
    "unit": lambda value: build.equal(build.norm(value), 1),
    "integer": integer,
    "natural": build.natural,
}
_NOUNS: dict[str, type | tuple[type, ...]] = {
    "function": (Map, Operator),
    "vector": Space,
    "subset": Subset,
    "number": (Space, Operator, Map),
    "arbitrary": object,
    "variable": Space,
    "sequence": object,
}
_OF_SEQUENCES = {"sequence", "adapted", "converges", "filtration"}
_OF_RANDOM = {"random", "square-integrable", "adapted", "measurable"}
_OF_NUMBERS = {"number", "positive", "negative", "nonnegative", "integer", "natural", "variable"}
_OF_OBJECTIVES = {"smooth", "BG", "PL", "convex", "concave", "strongly convex", "bounded below"}
_OF_OPERATORS = {"linear", "self-adjoint", "positive semidefinite", "coercive"}
_DENIABLE = _PROPERTIES.keys() - _OF_OPERATORS | {"function", "minimizer"}
_PLACED = ("vector", "subset", "sequence", "variable")  # these may be "in" or "of" a set
_PREPOSITIONS = {"minimizer": {"of", "on"}, "subset": {"of", "in"}, "vector": {"in"}, "function": {"on"}}
_PREPOSITIONS |= {"sequence": {"in"}, "variable": {"in"}, "adapted": {"to"}, "converges": {"to"}}


def meanings(description: Sequence[Phrase]) -> set[str]:
    return {quality.meaning for phrase in description for quality in phrase.qualities if quality.is_known}


def described(subject: Node, description: Sequence[Phrase]) -> Node:
    """What is said of (a_k) is said of each a_k."""
    is_listed = meanings(description) & _OF_SEQUENCES or subject.is_bracket("()", "\\{\\}")
    return (is_listed and listed_term(subject)) or subject


def makes_linear(description: Sequence[Phrase]) -> bool:
    """Coercivity without a constant is another notion, which is about any function."""
    qualities = [quality for phrase in description for quality in phrase.qualities if quality.is_known]
    return any(each.meaning in _OF_OPERATORS and (each.meaning != "coercive" or each.constant) for each in qualities)


class Descriptions:
    def __init__(self, facts: Facts) -> None:
        self.facts, self.scope = facts, facts.scope

    def declare(self, subject: Node, description: Sequence[Phrase]) -> None:
        """The type that the description implies, for a symbol that has none. Its constants are numbers."""
        subject, said = described(subject, description), meanings(description)
        name = names.name_of(subject)
        if "filtration" in said:
            return
        if name and "measure" in said:
            self._declare_measure(name, subject, description)
        elif name and "space" in meanings(description):
            if name in self.scope.symbols:
                raise Unread(f"{name} is {self.scope.symbols[name].sort} already", subject.token)
            self.scope.spaces.setdefault(name, Space(name))
        elif name and not self.scope.is_declared(name) and not self.facts.is_marked_function(name):
            self.scope.declare(name, self._implied_sort(name, subject, description), subject.token)
        qualities = [each for phrase in description for each in phrase.qualities if each.meaning != "measurable"]
        for constant in (each.constant for each in qualities if each.constant):
            for part in constant.parts("chain")[0].walk() if constant.kind != "factor" else [constant]:
                if names.name_of(part) in names.mentioned(constant) - {"e", "π"}:
                    self.facts.declare_number(part)

    def _declare_measure(self, name: str, subject: Node, description: Sequence[Phrase]) -> None:
        [phrase, *others] = description
        space = self.facts.expressions.space(phrase.complements["on"]) if phrase.complements.keys() == {"on"} else None
        if space is None or others or len(phrase.qualities) > 1 or phrase.is_denied or name in self.scope.symbols:
            raise unsupported("a measure that is not just a probability measure on a whole space", subject.token)
        self.scope.measures[name] = build.variable(f"ξ_{name}", Map(OUTCOMES, space))

    def _implied_sort(self, name: str, subject: Node, description: Sequence[Phrase]) -> Sort:
        said = meanings(description)
        complements = {word: node for phrase in description for word, node in phrase.complements.items()}
        if "minimizer" in said and "of" in complements:
            with typed_at(subject.token):
                return build.domain_of(self._function(complements["of"]))
        if said & {"sequence", "variable"} and "in" in complements and not said & {"function", "subset"}:
            return self._space_of(complements["in"])
        if said & {"vector", "subset"} or ("on" in complements and said & _OF_OBJECTIVES):
            where = complements.get("in") or complements.get("of") or complements.get("on")
            space = self._space_of(where) if where else self.scope.only_space(name, subject.token)
            return Subset(space) if "subset" in said else space if "vector" in said else Map(space, REAL)
        if said & _OF_OBJECTIVES:
            return Map(self.scope.only_space(name, subject.token), REAL)
        if said & _OF_OPERATORS - {"linear"} and name in self.scope.linear:
            space = self.scope.only_space(name, subject.token)
            return Operator(space, space)
        if said & _OF_NUMBERS and said <= _OF_NUMBERS | _OF_RANDOM | {"nonzero", "arbitrary", "sequence"}:
            return REAL
        raise NotUnderstood(
            f"this does not say what {name} is: write {name} \\in H or {name} : G \\to H", subject.token
        )

    def _function(self, node: Node) -> Term:
        f = self.scope.inferring(lambda: self.facts.expressions.term(node))
        if not isinstance(f.sort, Map | Operator):
            raise Unread("this is not a declared function", node.token)
        return f

    def _space_of(self, domain: Node) -> Space:
        sides = regions.sides(domain)
        is_numeric = len(sides) > 1 or (sides and not all(map(names.name_of, domain.entries)))
        return euclidean(len(sides)) if is_numeric else build.domain_of(self._set(domain))

    def _set(self, node: Node) -> Term:
        return self.scope.inferring(lambda: self.facts.set(node))

    def formulas(self, subject: Node, description: Sequence[Phrase], *, is_claimed: bool) -> list[Term]:
        if "space" in meanings(description):
            if is_claimed or len(description) > 1 or len(description[0].qualities) > 1 or description[0].complements:
                raise unsupported("statements about spaces", subject.token)
            return []
        said = meanings(description)
        if "measure" in said:
            if is_claimed or names.name_of(subject) not in self.scope.measures:
                raise unsupported("statements about measures", subject.token)
            return []
        listed, subject = subject, described(subject, description)
        if said & _OF_SEQUENCES - {"converges"} and not self.scope.usage.sequence_of(subject):
            raise unsupported("a sequence that is not written with its index, as in (a_k)", subject.token)
        if listed is not subject and not _is_whole_range(listed.scripts):
            raise unsupported("a sequence with this range of indices", listed.token)
        if "filtration" in said:
            if is_claimed or len(description) > 1 or len(description[0].qualities) > 1 or description[0].complements:
                raise unsupported("statements about filtrations", subject.token)
            self.facts.expressions.chance.time(subject)
            return []
        value = self.scope.inferring(lambda: self.facts.expressions.term(subject))
        found: list[Term] = []
        for position, phrase in enumerate(description):
            self._check_complements(phrase)
            if phrase.is_denied and (len(meanings([phrase]) - {"function"}) != 1 or meanings([phrase]) - _DENIABLE):
                raise unsupported("“not” before this description", phrase.qualities[0].token)
            for quality in phrase.qualities:
                try:
                    with typed_at(quality.token):
                        if quality.meaning == "converges":
                            found += self._convergence(subject, phrase)
                            continue
                        stated = list(self._said(value, quality, phrase, description[position + 1 :]))
                    if phrase.is_denied and quality.meaning != "function":
                        if len(stated) != 1 or (quality.constant and quality.constant.kind == "chain"):
                            raise NotUnderstood("“not” is not understood here", quality.token)
                        stated = [build.negation(stated[0])]
                    found += stated
                except NotUnderstood as error:
                    if is_claimed:
                        raise unsupported(
                            error.fault.message.removesuffix(" is not understood"), quality.token
                        ) from None
                    self.scope.doubts.append(doubt(error.fault.message, error.fault))
                    if isinstance(value.sort, Space):  # the words may make it random
                        self.scope.lose((name[0] for name in names.mentioned(subject)), error.fault)
        found = [chance.surely(formula) for formula in dict.fromkeys(found)]
        if listed is subject and not said & _OF_SEQUENCES:
            return found
        return [self._for_each_term(formula, subject) for formula in found]

    def _convergence(self, subject: Node, phrase: Phrase) -> list[Term]:
        return self.scope.inferring(lambda: self.facts.convergence(subject, phrase.complements.get("to")))

    def _for_each_term(self, formula: Term, subject: Node) -> Term:
        for name in sorted(self.scope.usage.indices_in(subject)):
            index = self.scope.lookup(name, subject.token)
            if index in formula.free:
                first = self.scope.first_index(subject.token)
                formula = build.forall([index], formula, [build.natural(index), *([index >= first] if first else [])])
        return formula

    def _of_random(self, value: Term, quality: Quality, phrase: Phrase) -> Term:
        random, time = chance.as_random(value), self.facts.expressions.chance.time
        if build.OUTCOME not in value.free or (quality.meaning == "measurable" and quality.constant is None):
            raise NotUnderstood(f"“{quality.meaning}” is not understood here", quality.token)
        if quality.constant is not None:
            return build.measurable(random, time(quality.constant))
        if quality.meaning != "adapted":
            return properties.square_integrable(random)
        if "to" in phrase.complements:
            time(listed_term(phrase.complements["to"]) or phrase.complements["to"])
        if random.op is not Op.AT or random.args[1].op is not Op.VARIABLE:
            raise NotUnderstood("“adapted” is not understood here", quality.token)
        return build.measurable(random, random.args[1])

    def _check_complements(self, phrase: Phrase) -> None:
        said = meanings([phrase])
        allowed = {"on"} if said & _PROPERTIES.keys() else set()
        for word in phrase.complements.keys() - allowed.union(*(_PREPOSITIONS.get(each, ()) for each in said)):
            raise NotUnderstood(f"“{word}” is not understood here", phrase.complements[word].token)

    def _said(self, value: Term, quality: Quality, phrase: Phrase, later: Sequence[Phrase]) -> Iterator[Term]:
        meaning, sort = quality.meaning, value.sort
        unknown = NotUnderstood(f"the property “{meaning}” of {sort} is not understood", quality.token)
        if not quality.is_known:
            raise unknown
        if meaning in _NOUNS:
            is_real = meaning != "number" or isinstance(sort, Operator) or sort == REAL
            if not isinstance(sort, _NOUNS[meaning]) or not is_real:
                raise unknown
            for word in phrase.complements.keys() & {"in", "of"} if meaning in _PLACED else ():
                if sort == REAL and regions.is_interval(where := phrase.complements[word]):
                    yield from self.scope.inferring(partial(regions.bounds, value, where, self.facts.expressions.term))
                elif (domain := self._set(phrase.complements[word])) is not build.whole(build.domain_of(value)):
                    yield build.subset(value, domain) if meaning == "subset" else build.member(value, domain)
        elif meaning in _OF_RANDOM:
            yield self._of_random(value, quality, phrase)
        elif meaning == "minimizer":
            if "of" not in phrase.complements:
                raise NotUnderstood("a minimizer of no named function is not understood", quality.token)
            yield self._on(properties.minimizer, self._function(phrase.complements["of"]), value, self._where(phrase))
        elif meaning in _OF_VALUES and isinstance(sort, Space):
            yield _OF_VALUES[meaning](value)
        elif meaning in _OF_SETS and isinstance(sort, Subset):
            yield _OF_SETS[meaning](value)
        elif meaning in ("linear", "bounded") and isinstance(sort, Operator):
            return
        elif meaning in _PROPERTIES:
            yield from self._property(value, quality, phrase, later)
        else:
            raise unknown

    def _where(self, phrase: Phrase) -> Node | None:
        """None for the whole space."""
        where = phrase.complements.get("on")
        return None if where is None or self.facts.expressions.space(where) else where

    def _on(self, definition: properties.Property, subject: Term, parameter: Term | None, where: Node | None) -> Term:
        def state(domain: Term | None) -> Term:
            return definition(subject, parameter, on=domain)

        try:
            return state(self._set(where) if where else None)
        except Unread as error:
            if not (error.fault.unsupported and where and regions.sides(where)):
                raise
            return self.scope.inferring(partial(regions.holding_on, state, where, self.facts.expressions.term))

    def _property(self, value: Term, quality: Quality, phrase: Phrase, later: Sequence[Phrase]) -> Iterator[Term]:
        definition, written = _PROPERTIES[quality.meaning], quality.constant
        if definition.has_parameter and written is None:
            raise NotUnderstood(f"“{quality.meaning}” without a constant is not understood", quality.token)
        constant = None
        if written is not None:
            if written.kind == "chain":
                yield from self.facts.formulas(self.facts.links(written))
            constant = self.scope.inferring(lambda: self.facts.expressions.term(written.parts("chain")[0]))
        domain = self._where(phrase)
        if domain is not None and not definition.has_domain:
            raise NotUnderstood(f"“{quality.meaning}” on a subset is not understood", quality.token)
        if "on" not in phrase.complements and definition.has_domain:
            shared = next((each for each in later if "on" in each.complements), None)
            if shared is not None and self._where(shared) is not None:
                where = shared.complements["on"]
                question = "“on” may belong to each property or only to the last: repeat it, or use two sentences"
                if self.scope.choose(f"on {where}", 2, question, where.token) == 0:
                    domain = where
        if quality.meaning == "concave":
            value = pointwise(Term.__neg__, value)
        if definition is properties.lipschitz and (f := _function_of_gradient(value)) is not None:
            definition, value = properties.smooth, f
        yield self._on(definition, value, constant, domain)


def _is_whole_range(scripts: Sequence[Node]) -> bool:
    """Those of (a_k)_{k ∈ ℕ}, (a_k)_{k ≥ 1} or (a_k)_{k=0}^∞."""
    limits = [script.args[0] for script in sorted(scripts, key=lambda each: each.kind) if script.args]
    if not limits or limits[0].kind != "chain" or len(limits[0].args) != 3:
        return len(scripts) == len(limits) <= 1 and all(each.kind == "letter" for each in limits)
    below, *above = limits
    _, sign, start = below.args
    starts = start.is_name("N") if sign.text == "∈" else sign.text in ("≥", "=") and start.text in ("0", "1")
    return starts and all(each.is_name("∞") for each in above)


def _function_of_gradient(value: Term) -> Term | None:
    """The f of a bare ∇f."""
    if value.op is Op.LAMBDA and value.args[1].op is Op.GRADIENT:
        f, point = value.args[1].args
        if point is value.args[0] and point not in f.free:
            return f
    return None
