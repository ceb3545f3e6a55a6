"""The noun phrases, verbs and quantifiers of a parse, as groups of clauses."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from verify.reader import names
from verify.reader.ambiguities import (
    WHOLE_SPACE,
    exists_for_each,
    joint_subjects,
    require_one_antecedent,
    require_plain_continuation,
    require_universal,
)
from verify.reader.describing import ASIDE, GIVEN, SAID, Group, Words
from verify.reader.methods import NAMING, STEP_LETTER, Methods, sequence_named
from verify.reader.notation import COUNTING_LETTERS
from verify.reader.parsing import Tree
from verify.reader.phrases import FORMULAS
from verify.reader.phrasing import Unit, bare, only, problem_of, written
from verify.reader.syntax import Body, Clause, Quality, subjects_in
from verify.reader.tokens import NotUnderstood, Token

ITEMS = ("notation", "existence", "motion", "problem", "predication", "elision", "labelled", "run", "noun_phrase")
_PREDICATES = (
    "interlude",
    "relating",
    "being",
    "having",
    "satisfying",
    "minimizing",
    "converging",
    "belonging",
    "existing",
)


class Predicates(Methods):
    def items(self, group: Group, role: str, tree: Tree) -> None:
        """Everything in a list of statements, with its quantifiers."""
        for position, child in enumerate(tree.children):
            if child.rule == "predication":
                self._predication(group, role, child, joint_subjects(tree.children[:position], child))
            elif child.rule in ITEMS:
                self._item(group, role, child)
            elif child.rule in FORMULAS:
                self.describe(group, role, [child.unit], [])
            elif child.rule == "trailing" and self._names_constant(group, child):
                self._witnesses(group, child.all("quantifier")[0])
            elif child.rule in ("leading", "trailing"):
                if child.rule == "trailing" and tree.one("witness") and group.witness and not child.one("AND"):
                    if child.all("quantifier")[0].unit.terminal != "AND":
                        raise NotUnderstood("cannot tell whether “for some” or “for all” comes first", child.unit.token)
                for each in child.all("quantifier") if child.rule == "trailing" and not self.is_claiming else ():
                    require_plain_continuation(each, group)
                self.quantify(group, child)
            elif child.rule == "witness":
                self._witnesses(group, child, is_outermost=not tree.one("leading"))
            elif child.rule == "aside":
                self._aside(group, child)

    def _item(self, group: Group, role: str, tree: Tree) -> None:
        if tree.rule == "existence":
            self._witnesses(group, tree)
        elif tree.rule == "labelled":
            self.items(group, role, tree)
        elif tree.rule == "elision":
            self._being(group, role, [tree.unit], tree)
        elif tree.rule != "notation" and self.is_claiming and role == SAID and tree.unit.terminal not in FORMULAS:
            raise NotUnderstood("this conclusion has no verb", tree.unit.token)
        elif tree.rule == "noun_phrase":
            if len(tree.children) == 1 and tree.unit.terminal == "TERM":
                raise NotUnderstood("this formula says nothing: it has no relation", tree.unit.token)
            self._noun_phrase(group, role, tree, ASIDE if role == SAID else role)
        elif tree.rule == "run":
            self.run(group, role, None, tree)
        elif tree.rule == "motion":
            self.items(group, role, tree)
        elif tree.rule == "problem":
            self._problem(group, role, tree.children[-1].unit)

    def _problem(self, group: Group, role: str, unit: Unit) -> None:
        at, (function, where) = unit.token, problem_of(unit)
        is_whole = where is None or bool(WHOLE_SPACE.match(where))
        self.antecedents.problem = function, None if is_whole else where
        if where and not is_whole:
            self.describe(group, role, [written(where, at)], [Words([Quality("subset", at)])])
        domain = {"on": where} if where and is_whole else {}
        self.describe(group, role, [written(function, at)], [Words([Quality("objective", at)], domain)])

    def _names_constant(self, group: Group, trailing: Tree) -> bool:
        """ "For a constant c > 0" means "for some", and so does "for L > 0" after "L-smooth" in a hypothesis."""
        [quantifier, *others] = trailing.all("quantifier", "last")
        phrase = quantifier.all("noun_phrase")[0]
        symbols = phrase.units(*FORMULAS)
        if quantifier.unit.terminal != "FOR" or not symbols or phrase.one("EVERY"):
            return False
        named = {names.name_of(each) for each in subjects_in(symbols[0].node)}
        clauses = [each for _, each in group.entries if isinstance(each, Clause)]
        qualities = [each for clause in clauses for said in clause.description for each in said.qualities]
        constants = {name for each in qualities if each.constant for name in names.mentioned(each.constant)}
        sides = {names.name_of(side) for each in clauses for side in each.subjects[0].parts("chain")[::2]}
        is_indefinite = phrase.one("ARTICLE") and all(each.unit.meaning != "arbitrary" for each in phrase.walk())
        is_assumed_bound = not self.is_claiming and named & (constants | sides) - COUNTING_LETTERS
        if is_indefinite or (is_assumed_bound and named & constants):
            if others:
                raise NotUnderstood("cannot tell whether this “for” means “for all”", quantifier.unit.token)
            return True
        if is_assumed_bound and symbols[0].terminal != "EQUATION":
            raise NotUnderstood("this “for” may mean “for all” or “for some”: say which", quantifier.unit.token)
        return False

    def _witnesses(self, group: Group, tree: Tree, *, is_outermost: bool = False) -> None:
        """In a hypothesis, what exists is one more variable."""
        if self.is_claiming:
            raise NotUnderstood("not supported: a claim that something exists", tree.unit.token, unsupported=True)
        own = Group(tree.unit.token)
        symbols = [unit for each in tree.all("noun_phrase") for unit in self._noun_phrase(own, SAID, each, SAID)]
        is_number = all(unit.maths and set(unit.maths.relations) & set("<>≤≥") for unit in symbols)
        if own.ranges or (group.ranges and not (is_number and is_outermost)):
            raise exists_for_each(own.token)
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
        if own.witness and group.ranges:
            raise exists_for_each(own.witness)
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
        if own.witness and group.ranges:
            raise exists_for_each(own.witness)
        group.witness = group.witness or own.witness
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
        require_universal(tree)
        symbols = self._noun_phrase(own, GIVEN, tree, GIVEN)
        if all(unit.terminal == "EQUATION" for unit in symbols):  # "for η = 1/L"
            group.entries += own.entries
            return symbols
        clauses = [each for _, each in own.entries if isinstance(each, Clause)]
        if own.ranges or len(clauses) < len(own.entries) or any(each.rule == "witness" for each in tree.walk()):
            raise NotUnderstood("not supported: “for all” within the condition of another", own.token, unsupported=True)
        nodes = [unit.node for unit in symbols]
        if Body("", own.token, ranges=nodes).bound & Body("", own.token, ranges=group.ranges).bound:
            raise NotUnderstood("cannot tell whether “for all” reaches this formula", own.token)
        group.ranges += nodes
        group.guards += [each for each in clauses if each.description or not set(each.subjects) <= set(nodes)]
        return symbols

    def _noun_phrase(self, group: Group, role: str, tree: Tree, modifying: str) -> list[Unit]:
        """Adds what it says, and gives its symbols."""
        require_one_antecedent(tree)
        symbols = tree.units(*FORMULAS)
        words = self.words(group, role, tree.one("nominal"), tree.all("complement"))
        if origin := tree.one("origin"):
            if words.meanings - NAMING:
                raise NotUnderstood("this needs a symbol", tree.unit.token)
            self.origin(group, role, None, origin)
            return []
        if any(part.rule == "STEP" for nominal in tree.all("nominal") for part in nominal.walk()):
            self.antecedents.steps |= dict.fromkeys(filter(STEP_LETTER.fullmatch, symbols[0].subjects))
        if tree.one("ITS"):
            self.possess(words, tree.unit.token)
        if tree.one("THE") and words.meanings <= NAMING and not words.complements:
            # "The point y" names y, and does not declare it.
            words.qualities = [each for each in words.qualities if each.meaning == "label"]
        is_plural = len(symbols[0].subjects) > 1  # then the noun does not reach the formulas after it
        for position, unit in enumerate(symbols):
            self.describe(group, role, [unit], [] if position and is_plural else [words], singular=True)
        for modifier in tree.all("modifier"):
            self._modifier(group, modifying, symbols[-1:] if is_plural else symbols, modifier)
        return symbols

    def _predication(self, group: Group, role: str, tree: Tree, others: Sequence[Unit]) -> None:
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
            self.run(group, presupposed, None, head)
        elif head.rule == "unnamed":
            subjects = self._unnamed(group, head)
        elif len(head.children) == 1 and not (self.is_claiming and head.unit.terminal == "EQUATION"):
            subjects = [head.unit]
        elif head.one("EVERY"):
            subjects = self._each(group, head)
        else:
            if self.is_claiming:
                require_universal(head)
            if self.is_claiming and any(part.rule == "WHICH" for part in head.walk()):
                raise NotUnderstood("cannot tell whether “which” assumes or claims", head.unit.token)
            subjects = bare(self._noun_phrase(group, presupposed, head, presupposed))
        for trailing in tree.all("trailing"):
            self.quantify(group, trailing)
        self._predicates(group, role, [*bare(others), *subjects], predicates)

    def _unnamed(self, group: Group, tree: Tree) -> list[Unit]:
        """ "The objective" is the only function. "The step size" and "the iterates" leave it to a formula."""
        at, words = tree.unit.token, self.words(group, GIVEN, tree.one("nominal"))
        if tree.one("GRADIENT"):
            return [self._gradient(self.antecedents.function(at), tree)]
        if words.meanings <= {"function", "objective"}:
            return [written(self.antecedents.function(at), at)]
        if words.meanings <= {"role"} or (words.meanings <= NAMING and self.antecedents.has_recurrence):
            is_step = any(part.rule == "STEP" for part in tree.walk())
            return [written(each, at) for each in self.antecedents.step_size() if is_step]
        raise NotUnderstood("cannot tell what this refers to: give its symbol", at)

    def _each(self, group: Group, tree: Tree) -> list[Unit]:
        """ "Each f_i" is for every i, and "every x" for every x."""
        symbols = tree.units(*FORMULAS)
        index = (names.name_of(subjects_in(symbols[0].node)[0]) or "").partition("_")[2]
        if index not in COUNTING_LETTERS:
            return bare(self._variables(group, tree))
        if len(tree.children) == 2:
            return symbols
        return bare(self._noun_phrase(group, GIVEN, tree, GIVEN))

    def _gradient(self, function: str, tree: Tree) -> Unit:
        gradient = written(rf"\nabla {function}", tree.unit.token)
        if any(str(unit.node) != str(gradient.node) for unit in tree.units("TERM")):
            raise NotUnderstood("this name for a gradient is not understood", tree.unit.token)
        return gradient

    def _predicates(self, group: Group, role: str, subjects: Sequence[Unit], predicates: Sequence[Tree]) -> None:
        for tree in predicates:
            at = tree.unit.token
            if not subjects and (origin := tree.one("origin")):
                self.origin(group, role, None, origin)
                continue
            if not subjects and not (tree.rule == "satisfying" and tree.one(*FORMULAS)):
                raise NotUnderstood("this needs a symbol as its subject", at)
            if tree.rule == "interlude":
                if group.ranges or self.is_claiming:
                    raise NotUnderstood("cannot tell how far this condition reaches", at)
                self.describe(group, role, tree.units("RANGE"), [])
            elif tree.rule == "being":
                self._being(group, role, subjects, tree)
            elif tree.rule in ("having", "satisfying", "relating"):
                if self.words(group, role, tree.one("nominal")).meanings - {"label", "role"}:
                    raise NotUnderstood("this description is not understood", at)
                if subjects:
                    self.describe(group, role, subjects, [])
                self._features(group, role, bare(subjects), tree)
                self.items(group, role, tree)
                for modifier in tree.all("modifier"):
                    self._modifier(group, ASIDE if role == SAID else role, bare(subjects), modifier)
            elif tree.rule == "existing":
                self._exists(group, role, subjects, at)
            else:
                self._verb(group, role, subjects, tree)
            subjects = bare(subjects)

    def _verb(self, group: Group, role: str, subjects: Sequence[Unit], tree: Tree) -> None:
        verb, words = tree.unit, self.words(group, role, None, tree.all("complement"))
        if target := tree.one("object"):
            words.complements["in" if tree.rule == "belonging" else "of"] = self.object(group, role, target)
        if verb.meaning == "attains" and "at" in words.complements:
            [function] = only(subjects)
            self.describe(group, role, subjects, [])
            subjects, verb = [written(words.complements.pop("at"), verb.token)], verb._replace(meaning="minimizer")
            words.complements["of"] = function
        words.qualities = [Quality("vector" if tree.rule == "belonging" else verb.meaning, verb.token)]
        self.describe(group, role, subjects, [words])

    def _exists(self, group: Group, role: str, subjects: Sequence[Unit], at: Token) -> None:
        if not (gradient := re.fullmatch(r"(?:\\nabla |∇)([^()^]+)", only(subjects)[0])):
            raise NotUnderstood("not supported: a statement that this exists", at, unsupported=True)
        self.describe(group, role, [written(gradient[1], at)], [Words([Quality("differentiable", at)])])

    def _being(self, group: Group, role: str, subjects: Sequence[Unit], tree: Tree) -> None:
        require_one_antecedent(tree)
        described = tree.one("description")
        parts = [part for phrase in described.all("phrase") for part in phrase.children] if described else []
        if role == ASIDE and any(part.rule == "EVERY" or part.unit.meaning == "arbitrary" for part in parts):
            role = GIVEN  # "where η is any step size" cannot be a claim
        description = self.description(group, role, described) if described else []
        origins = [*tree.all("origin"), *(part for part in parts if part.rule == "origin")]
        if origins:
            description = [each for each in description if each.meanings - NAMING]
        if any(part.rule == "RESPECTIVELY" for part in tree.walk()) and len(each_named := bare(subjects)) > 1:
            if len(each_named) != len(description):
                raise NotUnderstood("cannot tell what “respectively” pairs", tree.unit.token)
            self.describe(group, role, subjects, [])
            for subject, words in zip(each_named, description, strict=True):
                self.describe(group, role, [subject], [words])
        else:
            self.describe(group, role, subjects, description, singular=bool(parts) and parts[0].rule == "ARTICLE")
        for unit in tree.units("RANGE") if tree.rule == "resumed" else ():
            if group.ranges or self.is_claiming:
                raise NotUnderstood("cannot tell how far this condition reaches", unit.token)
            group.witness = unit.token
            self.describe(group, role, [unit], [])
        for stepping in tree.all("stepping"):
            self.step(group, role, only(subjects)[0], stepping)
        for origin in origins:
            self.origin(group, role, sequence_named(subjects), origin)
        for conditions in tree.all("conditions"):
            self._nested(group, role, conditions)
        for modifier in tree.all("modifier"):
            self._modifier(group, ASIDE if role == SAID else role, bare(subjects), modifier)
        for resumed in tree.all("resumed"):
            self._being(group, role, bare(subjects), resumed)

    def _modifier(self, group: Group, role: str, symbols: Sequence[Unit], tree: Tree) -> None:
        subjects = bare(symbols)
        for unit in tree.units("RANGE"):
            self.describe(group, role, [unit], [])
        if tree.one("GRADIENT"):
            subjects = [self._gradient(each.source, tree) for each in subjects]
        if role == ASIDE and self.is_claiming and tree.one(*_PREDICATES, "feature", "related"):
            raise NotUnderstood("cannot tell whether this is assumed or claimed", tree.unit.token)
        self._predicates(group, role, subjects, tree.all(*_PREDICATES))
        self._features(group, role, subjects, tree)
        if any(each.children[-1].unit.meaning != "finite" for each in tree.all("finite")):
            raise NotUnderstood("this description is not understood", tree.unit.token)
        for conditions in tree.all("conditions"):
            self._nested(group, role, conditions)
        for origin in tree.all("origin"):
            self.origin(group, role, sequence_named(subjects), origin)
        for start in tree.all("start"):
            if symbols[0].terminal == "EQUATION":  # the formula shows where it starts
                self.object(group, role, start)
            else:
                self.start(group, role, only(subjects)[0], start)

    def _is_setting(self, words: Words, symbol: Unit) -> bool:
        """As in "with step size η > 0", where the noun says no more than the formula."""
        is_plain = all(each.is_known for each in words.qualities) and not words.complements
        if symbol.terminal == "TERM":
            is_used = any("=" in text and symbol.source in text for text in self.antecedents.formulas)
            return is_plain and is_used and words.meanings <= {"role", "arbitrary", "constant"}
        return is_plain and words.meanings <= {"role", "number", "constant", "vector", "arbitrary"}

    def _features(self, group: Group, role: str, subjects: Sequence[Unit], tree: Tree) -> None:
        """What a function has: a Lipschitz gradient, or a minimizer."""
        for related in tree.all("related"):
            self.relate(group, role, subjects, related)
        for feature in tree.all("feature"):
            at, nominal, symbols = feature.unit.token, feature.one("nominal"), feature.units(*FORMULAS)
            words = self.words(group, role, nominal or feature, feature.all("complement"))
            if not symbols and "at" in words.complements and words.meanings & {"least", "minimizer"}:
                symbols = [written(words.complements.pop("at"), at)]
            if nominal is None:
                self.describe(group, role, subjects, [words])
            elif symbols and words.meanings & {"minimizer", "infimum", "minimum", "least"}:
                words.complements.setdefault("of", only(subjects)[0])
                self.describe(group, role, symbols, [words])
            elif symbols and self._is_setting(words, symbols[0]):
                self.describe(group, role, symbols, [])
            elif not symbols and words.meanings - {"finite"} == {"infimum"}:
                self.describe(group, role, subjects, [replace(words, qualities=[Quality("bounded below", at)])])
            elif not symbols and words.meanings in ({"minimizer"}, {"least"}):
                self.describe(group, role, subjects, [replace(words, qualities=[Quality("attains", at)])])
            else:
                raise NotUnderstood("this description is not understood", at)
