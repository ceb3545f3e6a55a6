"""What "be convex and L-smooth on D" says of its subject."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from verify import properties
from verify.reader import chance, names, regions
from verify.reader.domains import Domain
from verify.reader.facts import Facts
from verify.reader.formulas import Node
from verify.reader.products import applied, pointwise
from verify.reader.qualities import (
    DENIABLE,
    EXTENDED,
    FINITE,
    MONOTONE,
    NOUNS,
    OF_MAPS,
    OF_NUMBERS,
    OF_OBJECTIVES,
    OF_OPERATORS,
    OF_RANDOM,
    OF_SEQUENCES,
    OF_SETS,
    OF_VALUES,
    ONLY_ASSUMED,
    PLACED,
    PREPOSITIONS,
    PROPERTIES,
    SET_LETTERS,
    UNNAMED,
    described,
    function_of_gradient,
    is_whole_range,
    meanings,
)
from verify.reader.scope import typed_at
from verify.reader.syntax import Phrase, Quality
from verify.reader.tokens import NotUnderstood, Token, Unread, doubt, unsupported
from verify.reader.usage import listed_term
from verify.terms import OUTCOMES, REAL, Map, Op, Operator, Sort, Space, Subset, Term, as_term, build, euclidean


class Descriptions:
    def __init__(self, facts: Facts) -> None:
        self.facts, self.scope = facts, facts.scope
        self.extended: set[str] = set()  # the functions that may take the value +∞
        self.differentiated: set[str | None] = set()  # those whose gradient is written
        self._strict: set[Term] = set()  # those with at most one minimizer
        self._unnamed: list[Term] = []

    def declare(self, subject: Node, description: Sequence[Phrase]) -> None:
        """The type that the description implies, for a symbol that has none. Its constants are numbers."""
        subject, said = described(subject, description), meanings(description)
        head, *rest = subject.parts("product")
        is_gradient = head.is_name("∇") and not head.scripts and len(rest) == 1
        name = names.name_of(rest[0] if is_gradient else subject)
        if "filtration" in said:
            return
        if name and "projector" in said:
            self.scope.declare_projection(name, self._set(description[0].complements["onto"]), subject.token)
        elif name and "measure" in said:
            self._declare_measure(name, subject, description)
        elif name and "space" in meanings(description):
            if name in self.scope.symbols:
                raise Unread(f"{name} is {self.scope.symbols[name].sort} already", subject.token)
            self.scope.spaces.setdefault(name, Space(name))
        elif name and not self.scope.is_declared(name) and not self.facts.is_marked_function(name):
            if is_gradient:
                self.scope.declare(name, Map(self.scope.only_space(name, subject.token), REAL), subject.token)
            else:
                self.scope.declare(name, self._implied_sort(name, subject, description), subject.token)
            if name in self.extended:
                self._extend(name, subject.token)
        qualities = [each for phrase in description for each in phrase.qualities if each.meaning != "measurable"]
        for constant in (each.constant for each in qualities if each.constant):
            for part in constant.walk() if constant.kind != "factor" else [constant]:
                if names.name_of(part) in names.mentioned(constant) - {"e", "π"}:
                    self.facts.declare_number(part)

    def _extend(self, name: str, at: Token) -> None:
        f = self.scope.symbols.get(name)
        if f is None or not isinstance(f.sort, Map):
            raise unsupported("infinite values for anything but one function", at)
        self.scope.domains[f] = Domain(self.scope.declare(f"dom {name}", Subset(f.sort.domain), at), at, True)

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
            self.declare(complements["of"], [Phrase((Quality("objective", subject.token),), {})])
            with typed_at(subject.token):
                return build.domain_of(self._function(complements["of"]))
        if said & {"sequence", "variable"} and "in" in complements and not said & {"function", "subset"}:
            return self._space_of(complements["in"])
        if said & OF_MAPS and "subset" not in said and (name[0] in "fℓ" or "number" in said):
            said = said | {"objective"}
        is_set = said & {"nonempty", "compact"} or (name[0] in SET_LETTERS and said <= OF_SETS.keys())
        said = said | {"subset"} if is_set else said
        if said & {"vector", "subset"} or ("on" in complements and said & OF_OBJECTIVES):
            where = complements.get("in") or complements.get("of") or complements.get("on")
            space = self._space_of(where) if where else self.scope.only_space(name, subject.token)
            return Subset(space) if "subset" in said else space if "vector" in said else Map(space, REAL)
        if said & OF_OBJECTIVES:
            return Map(self.scope.only_space(name, subject.token), REAL)
        if said & OF_OPERATORS - {"linear"} and name in self.scope.linear:
            space = self.scope.only_space(name, subject.token)
            return Operator(space, space)
        if said & OF_NUMBERS and said <= OF_NUMBERS | OF_RANDOM | {"nonzero", "arbitrary", "sequence"}:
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
        if "projector" in said and not is_claimed:
            return []
        if "measure" in said:
            if is_claimed or names.name_of(subject) not in self.scope.measures:
                raise unsupported("statements about measures", subject.token)
            return []
        listed, subject = subject, described(subject, description)
        if said & OF_SEQUENCES - {"converges"} and not self.scope.usage.sequence_of(subject):
            raise unsupported("a sequence that is not written with its index, as in (a_k)", subject.token)
        if listed is not subject and not is_whole_range(listed.scripts):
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
            if phrase.is_denied and (len(meanings([phrase]) - {"function"}) != 1 or meanings([phrase]) - DENIABLE):
                raise unsupported("“not” before this description", phrase.qualities[0].token)
            for quality in phrase.qualities:
                try:
                    with typed_at(quality.token):
                        if quality.meaning == "converges":
                            found += self._convergence(subject, phrase)
                            continue
                        if is_claimed and quality.meaning in ONLY_ASSUMED:
                            raise NotUnderstood(f"the claim “{quality.meaning}”", quality.token)
                        self._unnamed = []
                        meant = phrase if is_claimed else self._widened(value, quality, phrase)
                        stated = list(self._said(value, quality, meant, description[position + 1 :], said))
                        stated = self._with_unnamed(stated, quality, is_open=not is_claimed and not phrase.is_denied)
                    if quality.meaning in MONOTONE and quality.constant and not is_claimed:
                        self.scope.doubts.append(doubt("the sign of this constant is not assumed", quality.token))
                    if phrase.is_denied and quality.meaning != "function":
                        if len(stated) != 1:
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
        if listed is subject and not said & OF_SEQUENCES:
            return found
        return [self._for_each_term(formula, subject) for formula in found]

    def _with_unnamed(self, stated: list[Term], quality: Quality, *, is_open: bool) -> list[Term]:
        """A constant with no name exists. In a hypothesis it is one more variable, though a letter may be meant."""
        for constant in self._unnamed:
            if not is_open:
                return [build.exists(constant, build.all_of(stated))]
            self.scope.symbols[constant.name] = constant
            if quality.meaning != "attains":
                message = f"“{quality.meaning}” without a constant may be about a letter of the statement"
                self.scope.doubts.append(doubt(message, quality.token, cause="a property with no named constant"))
        return stated

    def _fresh(self, name: str, sort: Sort) -> Term:
        self._unnamed.append(build.fresh(name, sort, *self.scope.symbols.values()))
        return self._unnamed[-1]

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
        allowed = {"on"} if said & PROPERTIES.keys() else set()
        for word in phrase.complements.keys() - allowed.union(*(PREPOSITIONS.get(each, ()) for each in said)):
            raise NotUnderstood(f"“{word}” is not understood here", phrase.complements[word].token)

    def _said(
        self, value: Term, quality: Quality, phrase: Phrase, later: Sequence[Phrase], said: set[str]
    ) -> Iterator[Term]:
        meaning, sort = quality.meaning, value.sort
        unknown = NotUnderstood(f"the property “{meaning}” of {sort} is not understood", quality.token)
        if not quality.is_known:
            raise unknown
        if meaning == "constant" and (value.op is not Op.VARIABLE or said & OF_SEQUENCES):
            raise unknown
        if meaning in ("bounded", "bounded below") and "by" in phrase.complements:
            yield self._bounded(value, quality, phrase)
        elif meaning in NOUNS:
            values = sort.codomain if isinstance(sort, Map) else sort
            is_real = meaning not in ("number", "objective") or isinstance(sort, Operator) or values == REAL
            if not isinstance(sort, NOUNS[meaning]) or not is_real:
                raise unknown
            if self._where(phrase) and meanings([phrase]) <= NOUNS.keys() and value not in self.scope.domains:
                raise NotUnderstood("this set is not understood: write f : C \\to \\mathbb{R}", quality.token)
            is_placed = meaning in PLACED or (meaning in OF_NUMBERS and sort == REAL)
            if meaning in OF_NUMBERS and not is_placed and "in" in phrase.complements and not said & set(PLACED):
                raise unknown
            for word in phrase.complements.keys() & {"in", "of"} if is_placed else ():
                if sort == REAL and regions.is_interval(where := phrase.complements[word]):
                    yield from self.scope.inferring(partial(regions.bounds, value, where, self.facts.expressions.term))
                elif (domain := self._set(phrase.complements[word])) is not build.whole(build.domain_of(value)):
                    yield build.subset(value, domain) if meaning == "subset" else build.member(value, domain)
        elif meaning == "between" and sort == REAL:
            yield from self._between(value, phrase.complements["in"])
        elif meaning in OF_RANDOM:
            yield self._of_random(value, quality, phrase)
        elif meaning == "minimizer":
            if "of" not in phrase.complements:
                raise NotUnderstood("a minimizer of no named function is not understood", quality.token)
            yield self._on(properties.minimizer, self._function(phrase.complements["of"]), value, self._where(phrase))
        elif meaning in MONOTONE and isinstance(sort, Map) and sort.domain == sort.codomain != REAL:
            yield self._monotone(value, quality)
        elif meaning == "finite" and value.op is Op.INFIMUM:
            yield properties.bounded_below(value.args[0])
        elif meaning == "unique":
            if "minimizer" not in meanings([phrase]) or self._function(phrase.complements["of"]) not in self._strict:
                raise NotUnderstood("“unique” is not understood here", quality.token)
        elif meaning == "attains":
            yield self._on(
                properties.minimizer, value, self._fresh("x_min", build.domain_of(value)), self._where(phrase)
            )
        elif meaning in EXTENDED and isinstance(sort, Map) and sort.codomain == REAL:
            finite = self.scope.domains.get(value)
            if meaning == "proper":
                yield from [properties.nonempty_set(finite.region)] if finite else []
            elif finite:
                raise NotUnderstood(f"“{meaning}” is left out for a function with a domain", quality.token)
            elif said.isdisjoint(FINITE - {"number"}):
                if said.isdisjoint({"convex", "strictly convex", "strongly convex"}):
                    raise unknown
                yield properties.continuous(value)  # the same, for a convex function with real values
        elif meaning in ("positive", "nonnegative") and isinstance(sort, Map) and "on" not in phrase.complements:
            point = build.fresh("u", sort.domain, value)
            yield build.forall([point], OF_VALUES[meaning](applied(value, point)))
        elif meaning in OF_VALUES and isinstance(sort, Space):
            yield OF_VALUES[meaning](value)
        elif meaning in OF_SETS and isinstance(sort, Subset):
            yield from (each(value) for each in OF_SETS[meaning])
        elif meaning in ("linear", "bounded") and isinstance(sort, Operator):
            return
        elif meaning in PROPERTIES:
            yield from self._property(value, quality, phrase, later)
        else:
            raise unknown

    def _between(self, value: Term, interval: Node) -> list[Term]:
        low, high = (self.scope.inferring(partial(self.facts.expressions.term, end)) for end in interval.entries)
        question = "“between” may or may not include the ends: write an interval"
        is_strict = self.scope.choose(f"between {interval}", 2, question, interval.token) == 1
        return [low < value, value < high] if is_strict else [low <= value, value <= high]

    def _monotone(self, field: Term, quality: Quality) -> Term:
        x = build.fresh("u", build.domain_of(field), *self.scope.symbols.values())
        y = build.fresh("v", x.sort, *self.scope.symbols.values())
        change, least = applied(field, x) - applied(field, y), as_term(0)
        if quality.meaning != "monotone":
            if (written := quality.constant) is None:
                raise NotUnderstood(f"“{quality.meaning}” without a constant is not understood", quality.token)
            constant = self.scope.inferring(lambda: self.facts.expressions.term(written))
            least = constant * build.norm(change if quality.meaning == "cocoercive" else x - y) ** 2
        return build.forall([x, y], build.inner(change, x - y) >= least)

    def _bounded(self, value: Term, quality: Quality, phrase: Phrase) -> Term:
        """A function is bounded below by a number, or a gradient is bounded by one."""
        self.facts.declare_number(phrase.complements["by"])
        bound = self.scope.inferring(lambda: self.facts.expressions.term(phrase.complements["by"]))
        if quality.meaning == "bounded" and (f := function_of_gradient(value)) is not None:
            return self._on(properties.bounded_derivative, f, bound, self._where(phrase))
        if quality.meaning == "bounded" or not isinstance(value.sort, Map) or "on" in phrase.complements:
            raise NotUnderstood("this bound is not understood", quality.token)
        point = build.fresh("u", value.sort.domain, value, bound)
        return build.forall([point], applied(value, point) >= bound)

    def _where(self, phrase: Phrase) -> Node | None:
        """None for the whole space."""
        return where if (where := phrase.complements.get("on")) and not self.facts.expressions.space(where) else None

    def _on(self, definition: properties.Property, subject: Term, parameter: Term | None, where: Node | None) -> Term:
        def state(domain: Term | None) -> Term:
            return definition(subject, parameter, on=domain)

        try:
            return state(self._set(where) if where else None)
        except Unread as error:
            if not (error.fault.unsupported and where):
                raise
            return self.scope.inferring(partial(self.facts.expressions.holding_on, state, where, error))

    def _widened(self, value: Term, quality: Quality, phrase: Phrase) -> Phrase:
        """To write a gradient is to assume that the function is differentiable everywhere."""
        is_everywhere = value.op is Op.VARIABLE and value.name in self.differentiated and not phrase.is_denied
        if not is_everywhere or quality.meaning != "differentiable":
            return phrase
        return replace(phrase, complements={word: node for word, node in phrase.complements.items() if word != "on"})

    def _property(self, value: Term, quality: Quality, phrase: Phrase, later: Sequence[Phrase]) -> Iterator[Term]:
        definition, written = PROPERTIES[quality.meaning], quality.constant
        constant = None
        if written is not None:
            constant = self.scope.inferring(lambda: self.facts.expressions.term(written))
        elif quality.meaning == "nonexpansive":
            constant = as_term(1)
        elif quality.meaning in UNNAMED:
            constant = self._fresh(UNNAMED[quality.meaning], REAL)
        elif definition.has_parameter:
            raise NotUnderstood(f"“{quality.meaning}” without a constant is not understood", quality.token)
        if quality.meaning == "twice differentiable":
            self.scope.doubts.append(doubt("the second derivative is left out", quality.token))
        if quality.meaning in ("strictly convex", "strongly convex") and not phrase.is_denied:
            self._strict.add(value)
        if quality.is_restated and constant is not None:
            question = f"“{quality.meaning}” may have its usual meaning, or only the one that follows"
            if self.scope.choose(f"restated {quality.meaning}", 2, question, quality.token) == 1:
                yield from (
                    properties.differentiable(value),
                    constant > 0 if quality.meaning == "PL" else constant >= 0,
                )
                return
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
        if quality.meaning.endswith("concave"):
            value = pointwise(Term.__neg__, value)
        if definition is properties.lipschitz and (f := function_of_gradient(value)) is not None:
            definition, value = properties.smooth, f
        yield self._on(definition, value, constant, domain)
