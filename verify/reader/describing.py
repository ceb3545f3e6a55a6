"""The adjectives, nouns and prepositions of a parse, as clauses about their subjects."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from verify.reader import names
from verify.reader.antecedents import LETTER, OF_FUNCTIONS, Antecedents
from verify.reader.excerpts import SPACE
from verify.reader.formulas import Node
from verify.reader.parsing import Tree
from verify.reader.phrases import CONSTANTS_OF, FORMULAS, KINDRED, MEASURED, RELATED, RELATIONAL
from verify.reader.phrasing import Unit, written
from verify.reader.syntax import Body, Clause, Phrase, Quality, subjects_in
from verify.reader.tokens import NotUnderstood, Token

# The roles of a clause. They differ only in a conclusion, which claims what is SAID and assumes what is GIVEN.
SAID, GIVEN, ASIDE = "said", "given", "aside"
# With one of these, "where x* is …" can only be a gloss.
_DEFINITE = {"least", "minimizer", "projection", "infimum", "minimum", *CONSTANTS_OF}
_APPLIED = re.compile(r"[^()+-]+\((\w|\\\w+ (\{\w\})?|\w(_\d)?(,\w(_\d)?)+)\)")  # f(x), where f is meant
_SELF_EXPLAINING = re.compile(r"(\\in |∈|=).*(\\partial |∂|arg|proj|\\[Pp]i _|Π_|\\inf )")
_LIST = re.compile(r"([^_,]+)_\{?1\}?,(?:\1_\{?2\}?,)?(?:\\l?dots |…),\1_\{?(\w)\}?")  # x_1, …, x_n
_OF_EACH = ("norm", "length", "at most", "at least")
_WEIGHT = re.compile(r"(\\in |∈)[\[(]0,1[\])]|^0(\\leq? |[<≤]).+(\\leq? |[<≤])1$")
_PROJECTOR = re.compile(
    r"(?:.*proj.*|\\[Pp]i |[πΠP]|\\mathcal \{?P\}?)_\{?(.+?)\}?(?:\((?:\\cdot |·)\))?", re.IGNORECASE
)


@dataclass
class Group:
    """Clauses that share their quantifiers."""

    token: Token
    entries: list[tuple[str, Clause | Body]] = field(default_factory=list)  # each with its role
    ranges: list[Node] = field(default_factory=list)
    guards: list[Clause] = field(default_factory=list)
    witness: Token | None = None  # where something is said to exist

    def add(self, role: str, *entries: Clause | Body) -> None:
        self.entries += [(role, entry) for entry in entries]


@dataclass
class Words:
    """A phrase whose complements are still as written."""

    qualities: list[Quality] = field(default_factory=list)
    complements: dict[str, str] = field(default_factory=dict)
    is_denied: bool = False
    shape: str | None = None  # the m × n of a matrix

    @property
    def meanings(self) -> set[str]:
        return {each.meaning for each in self.qualities if each.is_known}


def _only_restricts(words: Words) -> bool:
    """As in "the function f(x) = x³ on [0, 1]", where no property takes the set."""
    where = words.complements.get("on")
    return where is not None and words.meanings <= {"function", "objective"} and not re.fullmatch(SPACE, where)


class Describing:
    is_claiming = False

    def __init__(self, antecedents: Antecedents) -> None:
        self.antecedents = antecedents

    def words(self, group: Group, role: str, tree: Tree | None, complements: Sequence[Tree] = ()) -> Words:
        """Of a nominal, phrase or feature."""
        found = Words()
        parts = [] if tree is None else [tree] if tree.one("FEATURE") else tree.all("quality", "unknown")
        for part in parts:
            said = part.units("QUALITY", "PLURAL", "MEASURED", "FEATURE", "STEP", "INITIAL", "NTH", "WORD", "UNKNOWN")
            constant = next((unit.node for unit in part.units("CONSTANT") if not part.one("NTH")), None)
            meaning = " ".join(unit.meaning for unit in said)
            found.qualities.append(Quality(meaning, said[0].token, constant, not part.one("WORD", "UNKNOWN")))
        for shape in tree.units("SHAPE") if tree else ():
            found.shape = shape.source
        for complement in complements:
            preposition = complement.unit
            if preposition.meaning in found.complements:
                raise NotUnderstood(f"“{preposition.meaning}” is said twice", preposition.token)
            target = complement.children[1]
            is_the_set = preposition.meaning == "onto" and target.one("PRONOUN")
            named = self.antecedents.region(target.unit.token) if is_the_set else self.object(group, role, target)
            found.complements[preposition.meaning] = named
        for constants in tree.all("constants") if tree else ():
            self.give_constants(group, role, [found], constants)
        return found

    def object(self, group: Group, role: str, tree: Tree) -> str:
        """The symbol that a preposition governs. What is said of it in passing is added to the group."""
        if tree.one("PRONOUN"):
            return self.antecedents.function(tree.unit.token)
        [unit] = tree.units(*FORMULAS)
        words = self.words(group, role, tree.one("nominal"))
        if len(unit.subjects) != 1:
            raise NotUnderstood("one symbol is expected here", unit.token)
        self.describe(group, GIVEN if role == ASIDE else role, [unit], [words])
        return unit.subjects[0]

    def give_constants(self, group: Group, role: str, description: Sequence[Words], tree: Tree) -> None:
        """In "… with constant L", to the properties that have none."""
        kind = tree.unit.meaning
        wanted = MEASURED if kind == "constant" else KINDRED.get(kind, {kind})
        if kind != "constant" and not any(words.meanings & wanted or words.is_denied for words in description):
            description[-1].qualities.append(Quality(kind, tree.unit.token))
        measured = [(w, at) for w in description for at, each in enumerate(w.qualities) if each.meaning in wanted]
        lacking = [(words, at) for words, at in measured if words.qualities[at].constant is None]
        units = tree.units(*FORMULAS)
        constants = [node for unit in units for node in subjects_in(unit.node)]
        repeated = {str(words.qualities[at].constant) for words, at in measured}
        if len(lacking) != len(constants) and (lacking or not repeated.issuperset(map(str, constants))):
            raise NotUnderstood("cannot tell which property has this constant", tree.unit.token)
        for (words, at), constant in zip(lacking, constants, strict=False):
            words.qualities[at] = replace(words.qualities[at], constant=constant)
        for unit in (each for each in units if each.terminal != "TERM"):
            group.add(ASIDE if role == SAID else role, Clause((unit.node,)))

    def description(self, group: Group, role: str, tree: Tree) -> list[Words]:
        found = []
        for part in tree.all("phrase", "denial"):
            phrase = part.one("phrase") or part
            words = self.words(group, role, phrase, phrase.all("complement"))
            words.is_denied = part.rule == "denial"
            if phrase.one("ITS"):
                self.possess(words, phrase.unit.token)
            found.append(words)
        for constants in tree.all("constants"):
            self.give_constants(group, role, found, constants)
        return found

    def possess(self, words: Words, at: Token) -> None:
        """ "Its projection" is of the last point, and "its minimizer" of the function."""
        if "projection" in words.meanings and self.antecedents.point and "of" not in words.complements:
            words.complements["of"] = self.antecedents.point
        elif not words.meanings & (_DEFINITE - {"projection"}):
            raise NotUnderstood("cannot tell what “its” refers to", at)

    def describe(
        self, group: Group, role: str, subjects: Sequence[Unit], description: Sequence[Words], *, singular: bool = False
    ) -> None:
        """Adds that the subjects are so, with any relation that they are written with."""
        at = subjects[0].token
        description = [self._plain(words, subjects) for words in description]
        said = {meaning for words in description for meaning in words.meanings}
        is_function = said & {"convex", "concave", "nonexpansive", *OF_FUNCTIONS}
        if (is_function or any("on" in each.complements and not each.qualities for each in description)) and all(
            _APPLIED.fullmatch(each) for unit in subjects for each in unit.subjects
        ):
            if any(unit.terminal == "EQUATION" for unit in subjects) and any(map(_only_restricts, description)):
                raise NotUnderstood("not supported: a formula for a function on a set", at, unsupported=True)
            self.describe(group, role, [unit for unit in subjects if unit.terminal != "TERM"] or subjects, [])
            subjects = [written(each.partition("(")[0], at) for unit in subjects for each in unit.subjects]
        role = GIVEN if role == ASIDE and said & _DEFINITE else role
        classes = [unit.description for unit in subjects if unit.description]
        for unit in subjects:
            self.antecedents.note(unit, said | {each.meaning for phrase in classes for each in phrase.qualities})
        formulas: list[Clause] = []
        phrases = list(classes)
        for words in description:
            if words.shape or words.complements.keys() >= {"from", "to"}:
                group.add(role, *(Clause((self._typing(words, each, at),)) for u in subjects for each in u.subjects))
            if words.meanings & {*RELATIONAL, *CONSTANTS_OF}:
                formulas += [c for unit in subjects for each in unit.subjects for c in self._related(words, each, at)]
            elif phrase := self._phrase(words, at):
                phrases.append(phrase)
        nodes = [unit.node for unit in subjects if phrases or unit.terminal != "TERM"]
        if nodes:
            group.add(role, Clause(tuple(nodes), tuple(phrases), singular))
        group.add(role, *formulas)

    def relate(self, group: Group, role: str, subjects: Sequence[Unit], tree: Tree) -> None:
        """As in "at most 1" and "with mean μ"."""
        [relation], other = tree.units("RELATED"), tree.children[-1].unit
        at, meaning = relation.token, relation.meaning
        if meaning == "between":
            self.describe(group, role, subjects, [Words([Quality(meaning, at)], {"in": other.source})])
            return
        named = [each for unit in subjects for each in unit.subjects]
        if listed := _LIST.fullmatch(",".join(named)):
            if self.is_claiming or meaning not in _OF_EACH or len(other.subjects) > 1 or "_i" in other.source:
                raise NotUnderstood("this is not understood of a list", at)
            self.describe(group, role, [other], [])
            term = written(RELATED[meaning], at, subject=f"{listed[1]}_i", other=other.subjects[0]).node
            indices = written(rf"i \in \{{1, \dots, {listed[2]}\}}", at).node
            group.add(role, Body("assume", at, [Clause((term,))], [indices]))
            return
        if not named or len(other.subjects) > 1 or (meaning == "has fixed point" and len(named) > 1):
            raise NotUnderstood("cannot tell which symbol this is about", at)
        if any(each in self.antecedents.functions for each in named) and meaning != "has fixed point":
            raise NotUnderstood("this is not understood of a function", at)
        is_new = other.terminal != "TERM" or meaning == "has fixed point"
        if is_new and self.is_claiming and role == SAID:
            raise NotUnderstood("not supported: a claim that something exists", at, unsupported=True)
        for point in [other] if meaning == "has fixed point" else subjects if meaning == "fixed point" else ():
            self.describe(group, role, [point], [Words([Quality("vector", at)])], singular=True)
        self.describe(group, role, [other], [])
        formula = RELATED[meaning]
        if meaning == "mean" and len(named) == 1 and re.fullmatch(LETTER, other.source):
            formula = r"<other> = \mathbb{E}[<subject>]"  # which defines the letter, if it is new
        for each in named:
            group.add(role, Clause((written(formula, at, subject=each, other=other.subjects[0]).node,)))

    def _plain(self, words: Words, subjects: Sequence[Unit]) -> Words:
        """Without the words that only name what a formula says."""
        symbols = [each for unit in subjects if unit.terminal != "EQUATION" for each in unit.subjects]
        symbols = [each for each in symbols if not re.search(r"^[^_^]*[+-]", each)]  # "the sum f + g" spells itself out
        if "nearest" in words.meanings:
            turned = {"to": "of", "in": "onto", "of": "onto"}
            words.complements = {turned.get(word, word): text for word, text in words.complements.items()}
            words.qualities = [
                replace(q, meaning="projection") if q.meaning == "nearest" else q for q in words.qualities
            ]
        if "proximal" in words.meanings:
            sources = "".join(unit.source for unit in subjects)
            if len(words.qualities) > 1 or not all(each in sources for each in ("prox", *words.complements.values())):
                raise NotUnderstood("this name for a proximal operator is not understood", subjects[0].token)
            return Words()
        if "least" in words.meanings:
            is_value = all(re.match(r"[fFJpm]|\\ell ", each) for unit in subjects for each in unit.subjects)
            meaning = "minimum" if is_value else "minimizer"
            words.qualities = [replace(q, meaning=meaning) if q.meaning == "least" else q for q in words.qualities]
        if "combination" in words.meanings and any(map(_WEIGHT.search, self.antecedents.formulas)):
            words.qualities = [
                replace(q, meaning="label") if q.meaning == "combination" else q for q in words.qualities
            ]
        if "label" in words.meanings and not all(map(self.antecedents.defines, symbols)):
            raise NotUnderstood("nothing here says how this is computed", subjects[0].token)
        if "minimizer" in words.meanings and words.meanings & {"role", "label"}:
            raise NotUnderstood("“optimal” is not understood here", subjects[0].token)
        if words.meanings == {"label"} and len(words.qualities) == 1 and words.complements.keys() <= {"of", "at"}:
            return Words()
        idle = {"label", "role"}
        if not words.complements and all(_SELF_EXPLAINING.search(unit.source) for unit in subjects):
            idle |= {"minimizer", *RELATIONAL}
        return replace(
            words, qualities=[each for each in words.qualities if not each.is_known or each.meaning not in idle]
        )

    def _typing(self, words: Words, subject: str, at: Token) -> Node:
        if words.shape:
            return written(r"<subject> \in \mathbb{R}^{<shape>}", at, subject=subject, shape=words.shape).node
        return written(r"<subject> : <from> \to <to>", at, subject=subject, **words.complements).node

    def _phrase(self, words: Words, at: Token) -> Phrase | None:
        qualities = list(words.qualities)
        complements = dict(words.complements)
        if complements.keys() >= {"from", "to"}:
            del complements["from"], complements["to"]
        if "minimizer" in words.meanings:
            if "in" in complements and "on" not in complements:
                raise NotUnderstood("a minimizer “in” a set can mean two things: write “over”", at)
            if "of" not in complements:
                complements["of"] = self.antecedents.function(at)
                if self.antecedents.problem and self.antecedents.problem[1]:
                    complements.setdefault("on", self.antecedents.problem[1])
                elif self.antecedents.sets and "on" not in complements:
                    raise NotUnderstood("cannot tell over which set this minimizes: name it", at)
        if not qualities and complements.keys() == {"in"}:
            qualities = [Quality("vector", at)]
        if not qualities and complements.keys() == {"on"}:
            qualities = [Quality("function", at)]
        if not qualities and (complements or words.is_denied):
            raise NotUnderstood("this description is not understood", at)
        nodes = {word: written(text, at).node for word, text in complements.items()}
        return Phrase(tuple(qualities), nodes, words.is_denied) if qualities else None

    def _projector(self, subject: str, parts: dict[str, str], at: Token) -> list[Clause]:
        """Π_C and its like are known by their names. Any other name is declared."""
        named = _PROJECTOR.fullmatch(subject)
        if named and len({re.sub("[{}]", "", each) for each in (named[1], *parts.values())}) == 1:
            return []
        if named or parts.keys() != {"onto"}:
            raise NotUnderstood("cannot tell onto which set this projects", at)
        phrase = Phrase((Quality("projector", at),), {"onto": written(parts["onto"], at).node})
        return [Clause((written(subject, at).node,), (phrase,))]

    def _related(self, words: Words, subject: str, at: Token) -> list[Clause]:
        """For "g is a subgradient of f at x" and its like."""
        [meaning, *others] = words.meanings - {"arbitrary", "finite"}
        parts = dict(words.complements)
        if meaning == "projection" and "on" in parts:
            parts["onto"] = parts.pop("on")
        if meaning == "projection" and "of" not in parts and not others:
            return self._projector(subject, parts, at)
        if "of" not in parts:
            if self.antecedents.sets and meaning in ("infimum", "minimum"):
                raise NotUnderstood("cannot tell over which set this is the least value", at)
            parts["of"] = self.antecedents.function(at)
        formula = RELATIONAL.get(meaning, "<subject><of>")
        if others or words.is_denied or set(re.findall(r"<(\w+)>", formula)) != {"subject", *parts}:
            raise NotUnderstood(f"this description of a {meaning} is not understood", at)
        function = written(parts["of"], at).node
        if meaning != "projection" and names.name_of(function) is None:
            parts["of"] = f"({parts['of']})"
        if meaning in CONSTANTS_OF:
            if any(re.match(rf"{re.escape(subject)}(\\le|[<≤=])", text) for text in self.antecedents.formulas):
                raise NotUnderstood("this may be the least such constant, or any", at)
            return [
                Clause((function,), (Phrase((Quality(CONSTANTS_OF[meaning], at, written(subject, at).node),), {}),))
            ]
        attained = [Clause((function,), (Phrase((Quality("attains", at),), {}),))] if meaning == "minimum" else []
        point = [Clause((written(subject, at).node,), (Phrase((Quality("vector", at),), {}),), True)]
        said = Clause((written(formula, at, subject=subject, **parts).node,))
        return [*(point if meaning == "stationary" else []), said, *attained]
