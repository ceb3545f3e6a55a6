"""What a formula with a relation says: a fact, a declaration or a definition."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from verify import properties
from verify.reader import chance, comparisons, domains, names, ranging, regions
from verify.reader.expressions import Expressions
from verify.reader.extremes import Problem, after_leading, is_argmin, leading
from verify.reader.formulas import Node
from verify.reader.notation import INDEX_LETTERS, MATRIX_ORDERS, OPERATOR_LETTERS, OPS, ORDERS, UNSUPPORTED
from verify.reader.products import applied
from verify.reader.scope import Scope, typed_at
from verify.reader.sets import Ball
from verify.reader.tokens import NotUnderstood, Unread, unsupported
from verify.reader.usage import is_counting
from verify.terms import REAL, Map, Op, Operator, Sort, Space, Subset, Term, as_term, build, euclidean


class Link(NamedTuple):
    left: Node
    sign: Node
    right: Node
    target: Node | None = None  # in "f : right → target"


class Definition(NamedTuple):
    name: str
    parameters: tuple[str, ...]
    link: Link


class Facts:
    def __init__(self, scope: Scope) -> None:
        self.scope, self.expressions = scope, Expressions(scope)

    def links(self, node: Node) -> list[Link]:
        """Each relation of a formula. One that follows a list, as in x, y ∈ H, is said of each member."""
        found: list[Link] = []
        listed: list[Node] = []
        latest: list[Link] = []
        for part in node.parts("formula"):
            if part.kind != "chain":
                listed.append(part)
                continue
            current = [self._link(*link) for link in names.links(part)]
            if [link.sign.text for link in current] == [":", "↦"] and current[1].right.is_name("R"):
                current = [current[0]._replace(target=current[1].right)]
            elif [link.sign.text for link in current] == [":", "→"]:
                current = [current[0]._replace(target=regions.as_interval(current[1].right, self.scope))]
            elif [link.sign.text for link in current] == [":", "⊂", "→"]:  # f : C ⊂ H → ℝ
                found.append(current[1])
                current = [current[0]._replace(target=regions.as_interval(current[2].right, self.scope))]
            found += [current[0]._replace(left=subject) for subject in listed]
            if self._share_bounds(latest, current, node):
                found += [latest[0]._replace(right=subject) for subject in (*listed, current[0].left)]
                found.append(current[0]._replace(left=latest[0].right))
            found, listed, latest = found + current, [], current
        if listed and not (latest and latest[-1].sign.text in ORDERS and names.name_of(latest[-1].right)):
            raise NotUnderstood("this formula says nothing: it has no relation", listed[0].token)
        return found + [latest[-1]._replace(right=subject) for subject in listed]

    def _link(self, left: Node, sign: Node, right: Node) -> Link:
        """y = argmin f says that y is a minimizer, and a =: b defines b."""
        if sign.text == "=:":
            return Link(right, replace(sign, text=":="), left)
        if sign.text in ("=", ":=") and is_argmin(right):
            return Link(left, replace(sign, text="∈"), right)
        return Link(left, sign, regions.as_interval(right, self.scope) if sign.text == "∈" else right)

    def _share_bounds(self, before: list[Link], after: list[Link], node: Node) -> bool:
        if len(before) != 1 or len(after) != 1 or not {before[0].sign.text, after[0].sign.text} <= {"<", "≤"}:
            return False
        if not (names.name_of(before[0].right) and names.name_of(after[0].left)):
            return False
        question = "a < x, y < b can bound each of x and y on one side or on both"
        return self.scope.choose(str(node), 2, question, after[0].left.token) == 0

    def declared_sort(self, link: Link) -> Sort | None:
        """The type that x ∈ H, t ∈ [0, 1], D ⊂ H or f : G → H gives to its subject."""
        name, sign, right = names.name_of(link.left), link.sign.text, link.right
        if name is None:
            return None
        if link.target is not None:
            is_numeric = regions.is_interval(link.target) or regions.is_extended_line(link.target)
            domain, codomain = self._domain(right), REAL if is_numeric else self._domain(link.target)
            return Operator(domain, codomain) if name in self.scope.linear else Map(domain, codomain)
        if sign == "∉":
            return self.declared_sort(link._replace(sign=replace(link.sign, text="∈")))
        if sign not in ("∈", "⊂"):
            return None
        if sign == "∈" and (is_counting(right) or right.is_name("Z")):
            return REAL
        if sign == "∈" and (point := self.expressions.chance.law(right)) is not None:
            return self.scope.value_sort(name) if self.scope.is_function(name) else Map(build.domain_of(point), REAL)
        if sign == "∈" and right.is_name("S") and right.scripts:
            above = names.ordered_scripts(right)[-1]
            side = self.expressions.coordinate_space(above.args[0]) if above.kind == "sup" else None
            is_matrix = name[0] in OPERATOR_LETTERS  # for a vector, it is a sphere
            return Operator(side, side) if side and is_matrix else None
        space = self.expressions.space(right)
        if space is None and len(regions.sides(right)) > 1:
            space = euclidean(len(regions.sides(right)))
        if space is None and right.is_name("R") and len(right.scripts) == 1 and right.scripts[0].args:
            match right.scripts[0].args[0].parts("term"):
                case (rows, Node(text="×"), columns) if sign == "∈":
                    into, source = map(self.expressions.coordinate_space, (rows, columns))
                    return Operator(source, into) if source and into else None
        if space is None and regions.is_interval(right):
            ends = [self.scope.usage.subject(end) or "" for end in right.entries]
            sorts = [self.scope.value_sort(end) for end in ends if end in self.scope.symbols]
            space = next((sort for sort in sorts if isinstance(sort, Space)), REAL)
        elif space is None and (known := self.scope.symbols.get(names.name_of(right) or "")) is not None:
            space = known.sort.space if isinstance(known.sort, Subset) else None
        elif space is None and is_argmin(right):
            space = build.domain_of(self.scope.inferring(lambda: self._problem(right)).objective)
        elif space is None and leading(right).is_name("∂") and len(right.parts("product")) == 3:
            function = names.name_of(right.args[1]) or ""
            space = build.domain_of(self.scope.symbols[function]) if function in self.scope.symbols else None
        elif space is None and (ball := self.scope.inferring(lambda: self._ball(right, name))):
            space = build.domain_of(build.ball(ball.centre, ball.radius))
        return Subset(space) if space and sign == "⊂" else space

    def _ball(self, node: Node, member: str) -> Ball | None:
        known = self.scope.value_sort(member) if self.scope.is_declared(member) else None
        return self.expressions.ball(node, known if isinstance(known, Space) else None)

    def _domain(self, node: Node) -> Space:
        """The space that a function's argument or value lies in."""
        if space := self.expressions.space(node):
            return space
        name = names.name_of(node) or ""
        if name.startswith("dom ") and name not in self.scope.symbols:
            return self.scope.only_space(name, node.token)
        if not name and not node.is_bracket("[]"):
            raise unsupported("a function on a set that has no name and is no space or segment", node.token)
        return build.domain_of(self.scope.inferring(lambda: self.set(node)))

    def _declare_domain(self, link: Link, f: Term, target: Node) -> None:
        is_extended, at = regions.is_extended_line(target), link.left.token
        space = self.expressions.space(link.right)
        if space and not is_extended:
            return
        if isinstance(f.sort, Operator) or (is_extended and (space is None or build.is_sequence(f))):
            raise unsupported("a linear map on a set, or infinite values for a function on a set or in a list", at)
        region = (
            self.scope.declare(f"dom {f.name}", Subset(space), at)
            if space
            else self.scope.inferring(lambda: self.set(link.right))
        )
        if f.name in self.scope.usage.partial:
            self.scope.symbols[f"dom {f.name}"] = region
        self.scope.domains[f] = domains.Domain(region, at, is_extended)

    def declare(self, links: Sequence[Link]) -> None:
        """The subject of a membership, and a symbol that is one side of an inequality, are declared by it."""
        for link in links:
            if (sort := self.declared_sort(link)) and (name := names.name_of(link.left)):
                symbol = self.scope.declare(name, sort, link.left.token)
                if link.target is not None:
                    self._declare_domain(link, symbol, link.target)
            for side, other in ((link.left, link.right), (link.right, link.left)) if link.sign.text in ORDERS else ():
                # "e > 0" declares e, but "x > e" is about the constant.
                if names.name_of(side) not in ("e", "π") or not names.mentioned(other):
                    self.declare_number(side)

    def declare_number(self, node: Node) -> None:
        name = names.name_of(node)
        if name is None or self.scope.is_declared(name) or self.is_marked_function(name):
            return
        if name.partition("_")[2] and name[0] in self.scope.lost:
            self.scope.require_not_lost(name)
        self.scope.declare(name, REAL, node.token)

    def is_marked_function(self, name: str) -> bool:
        """Such as f^*, which is no symbol of its own."""
        return name[-1] in "*′" and self.scope.is_function(name[:-1])

    def formulas(self, links: Sequence[Link]) -> list[Term]:
        """What the links say, beyond the types of their subjects. What is random holds almost surely."""
        return [chance.surely(formula) for formula in self.events(links)]

    def events(self, links: Sequence[Link]) -> list[Term]:
        return self.scope.inferring(lambda: [formula for link in links for formula in self._formulas(link)])

    def _formulas(self, link: Link) -> Iterator[Term]:
        sign = link.sign.text
        if sign == "→" and link.target is None:
            yield from self.convergence(link.left, link.right)
            return
        if sign == "∉":
            yield self._outside(link)
            return
        if sign not in (*OPS, *MATRIX_ORDERS, "∈", "⊂") and link.target is None:
            raise unsupported(f"the relation {sign}", link.sign.token)
        if sign == "∈" and link.right.atom.kind == "name" and link.right.atom.text in UNSUPPORTED:
            raise unsupported(UNSUPPORTED[link.right.atom.text], link.right.token)
        if link.target is not None:
            self._check_sort(link)
            yield from self._values(link.left, link.target)
            return
        if sign in ("∈", "⊂") and (link.right.is_name("R") or self.expressions.space(link.right)):
            self._check_sort(link)
            return
        if sign in OPS and any(comparisons.is_running(side, self.scope) for side in (link.left, link.right)):
            with typed_at(link.sign.token):
                yield comparisons.with_running(link.left, link.sign, link.right, self.expressions)
            return
        if sign == "=" and (name := names.name_of(link.left)) and name.startswith("dom "):
            sides = self.set(link.left), self.set(link.right)
            with typed_at(link.sign.token):
                yield from (build.subset(*each) for each in (sides, sides[::-1]) if each[1].op is not Op.WHOLE)
            return
        left = self.set(link.left) if sign == "⊂" else self.expressions.term(link.left)
        with typed_at(link.sign.token):
            if sign == "∈":
                yield from self._membership(left, link.right)
            elif sign == "⊂":
                yield build.subset(left, self.set(link.right))
            elif sign in MATRIX_ORDERS:
                yield from comparisons.ordered(link.sign, left, self.expressions.term(link.right), self.scope)
            else:
                yield comparisons.compared(OPS[sign], left, self.expressions.term(link.right))

    def _outside(self, link: Link) -> Term:
        is_plain = names.name_of(link.right) or regions.sides(link.right) or self.expressions.ball(link.right)
        if not is_plain or self.expressions.space(link.right):
            raise unsupported("∉ with this set", link.sign.token)
        with typed_at(link.sign.token):
            return build.negation(build.all_of(self._membership(self.expressions.term(link.left), link.right)))

    def _values(self, function: Node, target: Node) -> Iterator[Term]:
        """That the values lie in the set after the arrow, unless it is a whole space."""
        if not self.expressions.space(target) and not regions.is_extended_line(target):
            if (
                regions.is_interval(target)
                and target.text[1] == "]"
                and any(each.is_name("∞") for each in target.entries[1].walk())
            ):
                raise unsupported("infinite values together with a bound", target.token)
            f = self.expressions.term(function)
            point = build.fresh("u", build.domain_of(f), *self.scope.symbols.values())
            with typed_at(target.token):
                yield build.forall([point], build.all_of(self._membership(f(point), target)))

    def _check_sort(self, link: Link) -> None:
        wanted = self.declared_sort(link) or self.expressions.space(link.right)
        if wanted is None:
            raise unsupported("this set", link.right.token)
        name = names.name_of(link.left) or ""
        found = self.scope.value_sort(name) if name in self.scope.symbols else self.expressions.term(link.left).sort
        if found != wanted:
            raise Unread(f"this is {found}, and not {wanted}", link.left.token)

    def convergence(self, term: Node, limit: Node | None) -> list[Term]:
        """Of an expression with one index."""
        letters = ranging.free_letters(term) & (self.scope.usage.indices | (INDEX_LETTERS - self.scope.symbols.keys()))
        letters = letters if len(letters) == 1 else letters - self.scope.symbols.keys()
        if len(letters) != 1:
            raise unsupported("limits other than those of a sequence with one index", term.token)
        name = letters.pop()
        index = build.fresh(name, REAL, *self.scope.symbols.values())
        with self.scope.binding({name: index}), typed_at(term.token):
            sequence = ranging.as_sequence(index, self.expressions.term(term), term)
        with typed_at(term.token):
            values = [self.expressions.term(limit)] if limit else []
            if limit and name in ranging.free_letters(limit):
                raise Unread(f"a limit cannot depend on {name}", limit.token)
            return [build.converges(sequence), *(build.equal(build.limit(sequence), value) for value in values)]

    def _membership(self, point: Term, domain: Node) -> Iterator[Term]:
        if is_argmin(domain):
            f, region = self._problem(domain)
            yield properties.minimizer(f, point, on=domains.region_of(f, self.scope) if region is None else region)
        elif domain.is_name("S") and isinstance(point.sort, Operator):
            yield from comparisons.in_cone(point, domain)
        elif any(each.is_name("∂") for each in domain.walk()):
            yield self._subgradient(point, domain)
        elif (random := self.expressions.chance.law(domain)) is not None:
            yield properties.square_integrable(chance.as_random(applied(point, random)))
        elif is_counting(domain) or domain.is_name("Z"):
            yield from self._counting(point, domain)
        elif (point.sort == REAL and regions.is_interval(domain)) or len(regions.sides(domain)) > 1:
            yield from regions.bounds(point, domain, self.expressions.term)
        elif isinstance(point.sort, Space) and (ball := self.expressions.ball(domain, point.sort)):
            yield ball.holds(point)
        else:
            region = self.set(domain)
            is_origin = point is as_term(0) and build.domain_of(region) != REAL
            yield build.member(build.zero(build.domain_of(region)) if is_origin else point, region)

    def _counting(self, number: Term, domain: Node) -> Iterator[Term]:
        if domain.scripts and not (domain.is_name("N") and [names.suffix(each) for each in domain.scripts] == ["_0"]):
            raise unsupported("this set", domain.token)
        yield integer(number) if domain.is_name("Z") else build.natural(number)
        if domain.kind == "range":
            first, *last = map(self.expressions.term, domain.args)
            yield from [first <= number] if first.data else []
            yield from (number <= each for each in last)

    def _problem(self, node: Node) -> Problem:
        return self.expressions.extremes.problem(leading(node), after_leading(node))

    def _subgradient(self, slope: Term, node: Node) -> Term:
        """g ∈ ∂f(x), or g ∈ v + α∂f(x) with any other summands."""
        parts = [Node("SIGN", node.token, "+"), *node.parts("sum")]
        found = []
        for sign, summand in zip(parts[::2], parts[1::2], strict=True):
            if summand.kind == "sign":
                sign, summand = replace(sign, text="+" if sign.text == summand.text else "-"), summand.args[0]
            if any(each.is_name("∂") for each in summand.walk()):
                found.append((sign.text, summand.parts("product")))
                continue
            value = self.expressions.term(summand)
            if slope is as_term(0):
                slope = -value if sign.text == "+" else value
            else:
                slope = slope - value if sign.text == "+" else slope + value
        [(direction, factors), *others] = found
        if others or len(factors) < 3 or factors[-3].kind != "name" or not factors[-3].is_name("∂"):
            raise unsupported("this set of subgradients", node.token)
        f, point = map(self.expressions.term, factors[-2:])
        if not isinstance(f.sort, Map) or f.sort.codomain != REAL or not factors[-1].is_bracket("()"):
            raise unsupported("subgradients of anything but a declared function with real values", node.token)
        point, slope = (build.zero(f.sort.domain) if each is as_term(0) else each for each in (point, slope))
        if factors[:-3]:
            slope /= self.expressions.term(ranging.joined("product", factors[:-3]))
        return domains.subgradient(self.scope, f, point, slope if direction == "+" else -slope)

    def set(self, node: Node) -> Term:
        return self.expressions.set(node)

    def definition(self, link: Link) -> Definition | None:
        """If it has the form y = … or h(u) = …."""
        head, *rest = link.left.parts("product")
        name = names.name_of(head)
        if link.sign.text not in ("=", ":=") or name is None or self.is_marked_function(name):
            return None
        if self.scope.usage.sequence_of(head) or name.startswith("dom "):
            return None
        if not rest:
            return Definition(name, (), link)
        if len(rest) > 1 or rest[0].kind != "bracket" or rest[0].text != "()":
            return None
        parameters = [names.name_of(entry) for entry in rest[0].entries]
        if None in parameters or len(set(parameters)) < len(parameters):
            return None
        return Definition(name, tuple(filter(None, parameters)), link)


def integer(number: Term) -> Term:
    return build.any_of([build.natural(number), build.natural(-number)])
