"""What "be convex and L-smooth on D" says of its subject."""

from collections.abc import Callable, Iterator, Sequence

from verify import properties
from verify.reader import names
from verify.reader.facts import Facts
from verify.reader.formulas import Node
from verify.reader.products import pointwise
from verify.reader.scope import typed_at
from verify.reader.sentences import Phrase, Quality
from verify.reader.tokens import NotUnderstood, Unread, doubt, unsupported
from verify.terms import REAL, Map, Op, Operator, Sort, Space, Subset, Term, build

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
}
_NOUNS: dict[str, type | tuple[type, ...]] = {
    "function": (Map, Operator),
    "vector": Space,
    "subset": Subset,
    "number": (Space, Operator, Map),
    "arbitrary": object,
}
_BEYOND = ("sequences", "random variables", "integers")
_OF_OBJECTIVES = {"smooth", "BG", "PL", "convex", "concave", "strongly convex", "bounded below"}
_OF_OPERATORS = {"linear", "self-adjoint", "positive semidefinite", "coercive"}
_PREPOSITIONS = {"minimizer": {"of", "on"}, "subset": {"of", "in"}, "vector": {"in"}, "function": {"on"}}


def meanings(description: Sequence[Phrase]) -> set[str]:
    return {quality.meaning for phrase in description for quality in phrase.qualities if quality.is_known}


def makes_linear(description: Sequence[Phrase]) -> bool:
    """Coercivity without a constant is another notion, which is about any function."""
    qualities = [quality for phrase in description for quality in phrase.qualities if quality.is_known]
    return any(each.meaning in _OF_OPERATORS and (each.meaning != "coercive" or each.constant) for each in qualities)


class Descriptions:
    def __init__(self, facts: Facts) -> None:
        self.facts, self.scope = facts, facts.scope

    def require_supported(self, description: Sequence[Phrase]) -> None:
        for quality in (quality for phrase in description for quality in phrase.qualities):
            if quality.meaning in _BEYOND:
                raise unsupported(quality.meaning, quality.token)

    def declare(self, subject: Node, description: Sequence[Phrase]) -> None:
        """The type that the description implies, for a symbol that has none. Its constants are numbers."""
        name = names.name_of(subject)
        if name and "space" in meanings(description):
            if name in self.scope.symbols:
                raise Unread(f"{name} is {self.scope.symbols[name].sort} already", subject.token)
            self.scope.spaces.setdefault(name, Space(name))
        elif name and not self.scope.is_declared(name) and not self.facts.is_marked_function(name):
            self.scope.declare(name, self._implied_sort(name, subject, description), subject.token)
        for constant in (each.constant for phrase in description for each in phrase.qualities if each.constant):
            for part in constant.parts("chain")[0].walk() if constant.kind != "factor" else [constant]:
                if names.name_of(part) in names.mentioned(constant) - {"e", "π"}:
                    self.facts.declare_number(part)

    def _implied_sort(self, name: str, subject: Node, description: Sequence[Phrase]) -> Sort:
        said = meanings(description)
        complements = {word: node for phrase in description for word, node in phrase.complements.items()}
        if "minimizer" in said and "of" in complements:
            with typed_at(subject.token):
                return build.domain_of(self._function(complements["of"]))
        if said & {"vector", "subset"} or ("on" in complements and said & _OF_OBJECTIVES):
            where = complements.get("in") or complements.get("of") or complements.get("on")
            space = build.domain_of(self._set(where)) if where else self.scope.only_space(name, subject.token)
            return Subset(space) if "subset" in said else space if "vector" in said else Map(space, REAL)
        if said & _OF_OBJECTIVES:
            return Map(self.scope.only_space(name, subject.token), REAL)
        if said & _OF_OPERATORS - {"linear"} and name in self.scope.linear:
            space = self.scope.only_space(name, subject.token)
            return Operator(space, space)
        if said and said <= {"number", "positive", "negative", "nonnegative", "nonzero", "arbitrary"}:
            if said - {"nonzero", "arbitrary"}:
                return REAL
        raise NotUnderstood(
            f"this does not say what {name} is: write {name} \\in H or {name} : G \\to H", subject.token
        )

    def _function(self, node: Node) -> Term:
        f = self.scope.inferring(lambda: self.facts.expressions.term(node))
        if not isinstance(f.sort, Map | Operator):
            raise Unread("this is not a declared function", node.token)
        return f

    def _set(self, node: Node) -> Term:
        return self.scope.inferring(lambda: self.facts.set(node))

    def formulas(self, subject: Node, description: Sequence[Phrase], *, is_claimed: bool) -> list[Term]:
        if "space" in meanings(description):
            if is_claimed or len(description) > 1 or len(description[0].qualities) > 1 or description[0].complements:
                raise unsupported("statements about spaces", subject.token)
            return []
        value = self.scope.inferring(lambda: self.facts.expressions.term(subject))
        found: list[Term] = []
        for position, phrase in enumerate(description):
            self._check_complements(phrase)
            for quality in phrase.qualities:
                try:
                    with typed_at(quality.token):
                        found += self._said(value, quality, phrase, description[position + 1 :])
                except NotUnderstood as error:
                    if is_claimed:
                        raise unsupported(
                            error.fault.message.removesuffix(" is not understood"), quality.token
                        ) from None
                    self.scope.doubts.append(doubt(error.fault.message, error.fault))
        return found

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
            for word in phrase.complements.keys() & {"in", "of"} if meaning in ("vector", "subset") else ():
                if (domain := self._set(phrase.complements[word])) is not build.whole(build.domain_of(value)):
                    yield build.member(value, domain) if meaning == "vector" else build.subset(value, domain)
        elif meaning == "minimizer":
            if "of" not in phrase.complements:
                raise NotUnderstood("a minimizer of no named function is not understood", quality.token)
            yield properties.minimizer(self._function(phrase.complements["of"]), value, on=self._domain(phrase))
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

    def _domain(self, phrase: Phrase) -> Term | None:
        domain = self._set(phrase.complements["on"]) if "on" in phrase.complements else None
        return None if domain is None or domain.op is Op.WHOLE else domain

    def _property(self, value: Term, quality: Quality, phrase: Phrase, later: Sequence[Phrase]) -> Iterator[Term]:
        definition, written = _PROPERTIES[quality.meaning], quality.constant
        if definition.has_parameter and written is None:
            raise NotUnderstood(f"“{quality.meaning}” without a constant is not understood", quality.token)
        constant = None
        if written is not None:
            if written.kind == "chain":
                yield from self.facts.formulas(self.facts.links(written))
            constant = self.scope.inferring(lambda: self.facts.expressions.term(written.parts("chain")[0]))
        domain = self._domain(phrase)
        if domain is not None and not definition.has_domain:
            raise NotUnderstood(f"“{quality.meaning}” on a subset is not understood", quality.token)
        if "on" not in phrase.complements and definition.has_domain:
            shared = next((each for each in later if "on" in each.complements), None)
            if shared is not None and self._domain(shared) is not None:
                where = shared.complements["on"]
                question = "“on” may belong to each property or only to the last: repeat it, or use two sentences"
                if self.scope.choose(f"on {where}", 2, question, where.token) == 0:
                    domain = self._domain(shared)
        if quality.meaning == "concave":
            value = pointwise(Term.__neg__, value)
        if definition is properties.lipschitz and (f := _function_of_gradient(value)) is not None:
            definition, value = properties.smooth, f
        yield definition(value, constant, on=domain)


def _function_of_gradient(value: Term) -> Term | None:
    """The f of a bare ∇f."""
    if value.op is Op.LAMBDA and value.args[1].op is Op.GRADIENT:
        f, point = value.args[1].args
        if point is value.args[0] and point not in f.free:
            return f
    return None
