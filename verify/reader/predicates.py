"""The noun phrases, verbs and quantifiers of a parse, as groups of clauses."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from verify.reader import names
from verify.reader.antecedents import FIRST_TERM
from verify.reader.describing import ASIDE, GIVEN, SAID, Describing, Group, Words
from verify.reader.notation import COUNTING_LETTERS
from verify.reader.parsing import Tree
from verify.reader.phrases import FORMULAS
from verify.reader.phrasing import Unit, problem_of, written
from verify.reader.syntax import Body, Clause, Quality, subjects_in
from verify.reader.tokens import NotUnderstood, Token

ITEMS = ("notation", "existence", "motion", "problem", "predication", "elision", "run", "noun_phrase")
_PREDICATES = ("being", "having", "satisfying", "minimizing", "converging", "belonging", "existing")
_NAMING = {"label", "role", "sequence", "vector"}
_STEP = re.compile(r"(\\(eta|gamma|alpha|tau) |[ηγατh])(_.+)?")


class Predicates(Describing):
    is_claiming = False

    def items(self, group: Group, role: str, tree: Tree) -> None:
        """Everything in a list of statements, with its quantifiers."""
        for child in tree.children:
            if child.rule in ITEMS:
                self._item(group, role, child)
            elif child.rule in FORMULAS:
                self.describe(group, role, [child.unit], [])
            elif child.rule in ("leading", "trailing"):
                self.quantify(group, child)
            elif child.rule == "witness":
                self._witnesses(group, child)
            elif child.rule == "aside":
                self._aside(group, child)

    def _item(self, group: Group, role: str, tree: Tree) -> None:
        if tree.rule == "predication":
            self._predication(group, role, tree)
        elif tree.rule == "existence":
            self._witnesses(group, tree)
        elif tree.rule == "elision":
            self._being(group, role, [tree.unit], tree)
        elif tree.rule != "notation" and self.is_claiming and role == SAID and tree.unit.terminal not in FORMULAS:
            raise NotUnderstood("this conclusion has no verb", tree.unit.token)
        elif tree.rule == "noun_phrase":
            if len(tree.children) == 1 and tree.unit.terminal == "TERM":
                raise NotUnderstood("this formula says nothing: it has no relation", tree.unit.token)
            self._noun_phrase(group, role, tree, ASIDE if role == SAID else role)
        elif tree.rule == "run":
            self._run(group, role, None, tree)
        elif tree.rule == "motion":
            self.items(group, role, tree)
        elif tree.rule == "problem":
            self._problem(group, role, tree.children[-1].unit)

    def _problem(self, group: Group, role: str, unit: Unit) -> None:
        at, (function, where) = unit.token, problem_of(unit)
        is_whole = where is None or bool(re.match(r"\\mathbb |ℝ|H$|\\mathcal \{?H", where))
        self.antecedents.problem = function, None if is_whole else where
        if where and not is_whole:
            self.describe(group, role, [written(where, at)], [Words([Quality("subset", at)])])
        domain = {"on": where} if where and is_whole else {}
        self.describe(group, role, [written(function, at)], [Words([Quality("objective", at)], domain)])

    def _witnesses(self, group: Group, tree: Tree) -> None:
        """In a hypothesis, what exists is one more variable."""
        if self.is_claiming:
            raise NotUnderstood("not supported: a claim that something exists", tree.unit.token, unsupported=True)
        own = Group(tree.unit.token)
        symbols = [unit for each in tree.all("noun_phrase") for unit in self._noun_phrase(own, SAID, each, SAID)]
        is_number = all(unit.maths and set(unit.maths.relations) & set("<>≤≥") for unit in symbols)
        if own.ranges or (group.ranges and not (is_number and tree.rule == "witness")):
            raise NotUnderstood("not supported: something that exists for each value", own.token, unsupported=True)
        group.witness = own.token
        group.add(GIVEN, *(entry for _, entry in own.entries))

    def _aside(self, group: Group, tree: Tree) -> None:
        """What explains a definition is read before it."""
        own = Group(tree.unit.token)
        self._nested(own, ASIDE, tree)
        if group.ranges and not self.is_claiming:
            bound = Body("", own.token, ranges=group.ranges).bound - COUNTING_LETTERS
            bodies = [each if isinstance(each, Body) else Body("", own.token, [each]) for _, each in own.entries]
            if any(bound & (body.mentioned - body.bound) for body in bodies):
                raise NotUnderstood("cannot tell whether “for all” reaches this condition", own.token)
        last = group.entries[-1][1] if group.entries else None
        is_defined = isinstance(last, Clause) and any(
            s.text in ("=", ":=") for _, s, _ in names.links(last.subjects[0])
        )
        position = len(group.entries) - (is_defined and not group.ranges)
        group.entries[position:position] = own.entries

    def _nested(self, group: Group, role: str, tree: Tree) -> None:
        """Statements whose quantifiers reach no further."""
        own = Group(tree.unit.token)
        self.items(own, role, tree)
        if not own.ranges:
            group.entries += own.entries
            return
        group.entries += [(kind, each) for kind, each in own.entries if isinstance(each, Body)]
        clauses = [each for _, each in own.entries if isinstance(each, Clause)]
        group.add(role, Body("assume", own.token, clauses, own.ranges, own.guards))

    def quantify(self, group: Group, tree: Tree) -> None:
        for quantifier in tree.all("quantifier", "last"):
            phrases = quantifier.all("noun_phrase")
            for first, second in pairwise(phrases):
                is_bare = first.children[-1].rule == "TERM" and first.children[-1].unit.source not in COUNTING_LETTERS
                if is_bare and re.search(r"(\\in |∈)(?!\\mathbb |ℝ|H$)|[<>≤≥]|\\[lg]e", second.unit.source):
                    raise NotUnderstood("cannot tell whether this range is of both symbols", second.unit.token)
            for phrase in phrases:
                self._variables(group, phrase)

    def _variables(self, group: Group, tree: Tree) -> list[Unit]:
        own = Group(tree.unit.token)
        symbols = self._noun_phrase(own, GIVEN, tree, GIVEN)
        if all(unit.terminal == "EQUATION" for unit in symbols):  # "for η = 1/L"
            group.entries += own.entries
            return symbols
        clauses = [each for _, each in own.entries if isinstance(each, Clause)]
        if own.ranges or len(clauses) < len(own.entries):
            raise NotUnderstood("not supported: “for all” within the condition of another", own.token, unsupported=True)
        nodes = [unit.node for unit in symbols]
        if Body("", own.token, ranges=nodes).bound & Body("", own.token, ranges=group.ranges).bound:
            raise NotUnderstood("cannot tell whether “for all” reaches this formula", own.token)
        group.ranges += nodes
        group.guards += [each for each in clauses if each.description or not set(each.subjects) <= set(nodes)]
        return symbols

    def _noun_phrase(self, group: Group, role: str, tree: Tree, modifying: str) -> list[Unit]:
        """Adds what it says, and gives its symbols."""
        symbols = tree.units(*FORMULAS)
        words = self.words(group, role, tree.one("nominal"), tree.all("complement"))
        if origin := tree.one("origin"):
            if words.meanings - _NAMING:
                raise NotUnderstood("this needs a symbol", tree.unit.token)
            self._origin(group, role, None, origin)
            return []
        if tree.one("ITS"):
            self.possess(words, tree.unit.token)
        if tree.one("THE") and words.meanings <= _NAMING and not words.complements:
            words.qualities = [
                each for each in words.qualities if each.meaning == "label"
            ]  # "the point y" names y, and does not declare it
        is_plural = len(symbols[0].subjects) > 1  # then the noun does not reach the formulas after it
        for position, unit in enumerate(symbols):
            self.describe(group, role, [unit], [] if position and is_plural else [words], singular=True)
        for modifier in tree.all("modifier"):
            self._modifier(group, modifying, symbols[-1:] if is_plural else symbols, modifier)
        return symbols

    def _predication(self, group: Group, role: str, tree: Tree) -> None:
        head, predicates = tree.children[0], tree.all(*_PREDICATES)
        presupposed = GIVEN if role == SAID else role
        subjects: list[Unit] = []
        if head.rule == "subjects":
            subjects = head.units("TERM")
        elif head.rule == "PRONOUN":
            subjects = [written(self.antecedents.function(head.unit.token), head.unit.token)]
        elif head.rule == "gradient":
            of = head.one("object")
            function = self.object(group, presupposed, of) if of else self.antecedents.function(head.unit.token)
            subjects = [self._gradient(function, head)]
        elif head.rule == "run":
            self._run(group, presupposed, None, head)
        elif len(head.children) == 1 and not (self.is_claiming and head.unit.terminal == "EQUATION"):
            subjects = [head.unit]
        elif head.one("EVERY"):
            subjects = self._each(group, head)
        else:
            if self.is_claiming and any(part.rule == "WHICH" for part in head.walk()):
                raise NotUnderstood("cannot tell whether “which” assumes or claims", head.unit.token)
            subjects = _bare(self._noun_phrase(group, presupposed, head, presupposed))
        self._predicates(group, role, subjects, predicates)

    def _each(self, group: Group, tree: Tree) -> list[Unit]:
        """ "Each f_i" is for every i, and "every x" for every x."""
        symbols = tree.units(*FORMULAS)
        index = (names.name_of(subjects_in(symbols[0].node)[0]) or "").partition("_")[2]
        if index not in COUNTING_LETTERS:
            return _bare(self._variables(group, tree))
        if len(tree.children) == 2:
            return symbols
        return _bare(self._noun_phrase(group, GIVEN, tree, GIVEN))

    def _gradient(self, function: str, tree: Tree) -> Unit:
        gradient = written(rf"\nabla {function}", tree.unit.token)
        if any(str(unit.node) != str(gradient.node) for unit in tree.units("TERM")):
            raise NotUnderstood("this name for a gradient is not understood", tree.unit.token)
        return gradient

    def _predicates(self, group: Group, role: str, subjects: Sequence[Unit], predicates: Sequence[Tree]) -> None:
        for tree in predicates:
            at = tree.unit.token
            if not subjects and not (tree.rule == "satisfying" and tree.one(*FORMULAS)):
                raise NotUnderstood("this needs a symbol as its subject", at)
            if tree.rule == "being":
                self._being(group, role, subjects, tree)
            elif tree.rule in ("having", "satisfying"):
                if subjects:
                    self.describe(group, role, subjects, [])
                self._features(group, role, _bare(subjects), tree)
                self.items(group, role, tree)
                for modifier in tree.all("modifier"):
                    self._modifier(group, ASIDE if role == SAID else role, _bare(subjects), modifier)
            elif tree.rule == "existing":
                self._exists(group, role, subjects, at)
            else:
                self._verb(group, role, subjects, tree)
            subjects = _bare(subjects)

    def _verb(self, group: Group, role: str, subjects: Sequence[Unit], tree: Tree) -> None:
        verb, words = tree.unit, self.words(group, role, None, tree.all("complement"))
        if target := tree.one("object"):
            words.complements["in" if tree.rule == "belonging" else "of"] = self.object(group, role, target)
        if verb.meaning == "attains" and "at" in words.complements:
            [function] = _one(subjects)
            self.describe(group, role, subjects, [])
            subjects, verb = [written(words.complements.pop("at"), verb.token)], verb._replace(meaning="minimizer")
            words.complements["of"] = function
        words.qualities = [Quality("vector" if tree.rule == "belonging" else verb.meaning, verb.token)]
        self.describe(group, role, subjects, [words])

    def _exists(self, group: Group, role: str, subjects: Sequence[Unit], at: Token) -> None:
        if not (gradient := re.fullmatch(r"(?:\\nabla |∇)([^()^]+)", _one(subjects)[0])):
            raise NotUnderstood("not supported: a statement that this exists", at, unsupported=True)
        self.describe(group, role, [written(gradient[1], at)], [Words([Quality("differentiable", at)])])

    def _being(self, group: Group, role: str, subjects: Sequence[Unit], tree: Tree) -> None:
        described = tree.one("description")
        parts = [part for phrase in described.all("phrase") for part in phrase.children] if described else []
        if role == ASIDE and any(part.rule == "EVERY" or part.unit.meaning == "arbitrary" for part in parts):
            role = GIVEN  # "where η is any step size" cannot be a claim
        description = self.description(group, role, described) if described else []
        origins = [*tree.all("origin"), *(part for part in parts if part.rule == "origin")]
        if origins:
            description = [each for each in description if each.meanings - _NAMING]
        if any(part.rule == "RESPECTIVELY" for part in tree.walk()) and len(bare := _bare(subjects)) > 1:
            if len(bare) != len(description):
                raise NotUnderstood("cannot tell what “respectively” pairs", tree.unit.token)
            self.describe(group, role, subjects, [])
            for subject, words in zip(bare, description, strict=True):
                self.describe(group, role, [subject], [words])
        else:
            self.describe(group, role, subjects, description, singular=bool(parts) and parts[0].rule == "ARTICLE")
        for origin in origins:
            self._origin(group, role, _named(subjects), origin)
        for conditions in tree.all("conditions"):
            self._nested(group, role, conditions)
        for modifier in tree.all("modifier"):
            self._modifier(group, ASIDE if role == SAID else role, _bare(subjects), modifier)

    def _modifier(self, group: Group, role: str, symbols: Sequence[Unit], tree: Tree) -> None:
        subjects = _bare(symbols)
        for unit in tree.units("RANGE"):
            self.describe(group, role, [unit], [])
        if tree.one("WHOSE"):
            subjects = [self._gradient(each.source, tree) for each in subjects]
        if role == ASIDE and self.is_claiming and tree.one(*_PREDICATES, "feature"):
            raise NotUnderstood("cannot tell whether this is assumed or claimed", tree.unit.token)
        self._predicates(group, role, subjects, tree.all(*_PREDICATES))
        self._features(group, role, subjects, tree)
        for conditions in tree.all("conditions"):
            self._nested(group, role, conditions)
        for origin in tree.all("origin"):
            self._origin(group, role, _named(subjects), origin)
        for start in tree.all("start"):
            self._start(group, role, _one(subjects)[0], start)

    def _features(self, group: Group, role: str, subjects: Sequence[Unit], tree: Tree) -> None:
        """What a function has: a Lipschitz gradient, or a minimizer."""
        for feature in tree.all("feature"):
            at, nominal, symbols = feature.unit.token, feature.one("nominal"), feature.units(*FORMULAS)
            words = self.words(group, role, nominal or feature, feature.all("complement"))
            if nominal is None:
                self.describe(group, role, subjects, [words])
            elif symbols and words.meanings & {"minimizer", "infimum", "minimum"}:
                words.complements.setdefault("of", _one(subjects)[0])
                self.describe(group, role, symbols, [words])
            elif symbols and words.meanings <= {"role", "number", "constant"} and symbols[0].terminal == "RANGE":
                self.describe(group, role, symbols, [])
            elif not symbols and words.meanings == {"minimizer"}:
                self.describe(group, role, subjects, [replace(words, qualities=[Quality("attains", at)])])
            else:
                raise NotUnderstood("this description is not understood", at)

    def _origin(self, group: Group, role: str, named: str | None, tree: Tree) -> None:
        self._run(group, role, named, tree.one("run") or tree)

    def _run(self, group: Group, role: str, named: str | None, tree: Tree) -> None:
        """A method with its settings. Where its rule is written out, that is what counts."""
        at, rules = tree.unit.token, tree.units(*FORMULAS)
        if self.is_claiming and role == SAID:
            raise NotUnderstood("not supported: a claim that a method gives these points", at, unsupported=True)
        role = GIVEN
        steps = [unit for step in tree.all("step") for unit in step.units(*FORMULAS)]
        for unit in steps:
            self.describe(group, role, [unit], [])
        others = [step.children[-1].unit for step in tree.all("step") if not step.one("STEP")]
        steps = [unit for unit in steps if unit not in others or _STEP.fullmatch(unit.subjects[0])]
        targets = [self.object(group, role, target) for target in tree.all("target")]
        for start in tree.all("start"):
            named = self._start(group, role, named, start)
        if rules:
            if any(unit.terminal == "TERM" and unit.source not in rules[0].source for unit in steps):
                raise NotUnderstood("cannot tell where this step size is in the rule", steps[0].token)
            group.add(role, Clause((rules[0].node,)))
            return
        if len(steps) != 1:
            raise NotUnderstood("this method needs one step size", at, cause="a method with no step size")
        [step] = _one(steps)
        iterates = self.antecedents.iterates(named, step, at)
        group.add(role, self.antecedents.method(tree.units("METHOD")[0], iterates, step, targets))
        if self.antecedents.first_index(iterates) == "1":
            group.add(role, Clause((written(iterates.at("1"), at).node,)))

    def _start(self, group: Group, role: str, named: str | None, tree: Tree) -> str | None:
        """Gives a name of the sequence, if there is one."""
        point = self.object(group, role, tree)
        if FIRST_TERM.match(point) and (named is None or re.split("[_^]", point)[0] in named):
            return named or point
        iterates = self.antecedents.iterates(named, "", tree.unit.token)
        first = iterates.at(self.antecedents.first_index(iterates))
        group.add(role, Clause((written(f"{first} = {point}", tree.unit.token).node,)))
        return named


def _bare(units: Sequence[Unit]) -> list[Unit]:
    """The symbols alone, for saying more about them."""
    found = []
    for unit in units:
        is_defined = unit.terminal == "EQUATION" and re.match(r"[^()=+-]+\([^()]+\):?=", unit.source)
        is_listed = re.search("dots|…", unit.source)
        subjects = [unit.source.partition("(")[0]] if is_defined else unit.subjects
        found += [written(each, unit.token) for each in ([",".join(subjects)] if is_listed else subjects)]
    return found


def _named(units: Sequence[Unit]) -> str:
    """One sequence, which may be written as x_1, x_2, …."""
    return units[0].subjects[0] if len(units) == 1 and re.search("dots|…", units[0].source) else _one(units)[0]


def _one(units: Sequence[Unit]) -> list[str]:
    found = [subject for unit in units for subject in unit.subjects]
    if len(found) != 1:
        raise NotUnderstood("cannot tell which symbol this is about", units[0].token)
    return found
