"""Wording that parses, but that English lets mean two things. It is refused."""

import re
from collections.abc import Sequence

from verify.reader.describing import Group
from verify.reader.parsing import Tree
from verify.reader.phrases import FORMULAS
from verify.reader.phrasing import Unit
from verify.reader.syntax import Body, Clause, tail_of
from verify.reader.tokens import NotUnderstood, Token

WHOLE_SPACE = re.compile(r"\\mathbb |ℝ|H$|\\mathcal \{?H")


def exists_for_each(at: Token) -> NotUnderstood:
    return NotUnderstood("not supported: something that exists for each value", at, unsupported=True)


def require_one_antecedent(tree: Tree) -> None:
    """In "f is convex on C, which is bounded", either may be bounded."""
    parts = [part for child in tree.all("description", "complement") for part in child.walk()]
    objects = [part.children[-1].unit for part in parts if part.rule == "object"]
    if objects and not WHOLE_SPACE.match(objects[-1].source):
        is_introduced = [part for part in parts if part.rule == "object"][-1].unit.terminal != "TERM"
        for modifier in (each for each in tree.all("modifier") if is_introduced and each.one("related")):
            raise NotUnderstood("cannot tell which symbol this describes", modifier.unit.token)
        for modifier in (each for each in tree.all("modifier") if each.one("being") or _has_minimizer(each)):
            raise NotUnderstood("cannot tell which symbol this describes", modifier.unit.token)


def _has_minimizer(modifier: Tree) -> bool:
    """After "on C", it may minimize over C or over the whole space."""
    features = [each for each in modifier.all("feature") if not any(part.rule == "ON" for part in each.walk())]
    return any(part.unit.meaning in ("minimizer", "least", "minimum") for each in features for part in each.walk())


def require_universal(phrase: Tree) -> None:
    """ "Some x" and "a constant C" are not any x and any C, unless a formula gives their value."""
    said = {part.unit.meaning for nominal in phrase.all("nominal") for part in nominal.walk()}
    for article in () if phrase.one("EQUATION") else phrase.units("ARTICLE"):
        if article.meaning == "some" or ("constant" in said and "arbitrary" not in said):
            raise NotUnderstood("not supported: a statement that something exists", article.token, unsupported=True)


def joint_subjects(before: Sequence[Tree], predication: Tree) -> list[Unit]:
    """In "f : H → ℝ and g : H → ℝ have Lipschitz gradients", f is a subject too. `before` is what precedes g."""
    head, verb = predication.children[0], predication.one("having", "satisfying", "relating", "minimizing", "belonging")
    if [each.rule for each in before[-2:]] != ["noun_phrase", "AND"] or verb is None or predication.one("being"):
        return []
    first, second = before[-2].unit, head.unit
    is_bare = all([part.rule for part in each.children] == ["RANGE"] for each in (before[-2], head))
    if not is_bare or verb.unit.meaning == "singular" or verb.one(*FORMULAS) or re.search(r"\*|star", second.source):
        return []
    tails = [tail_of(each.node) for each in (first, second)]
    are_functions = tails[0][:1] == tails[1][:1] == ["RELATION[:]"]
    if are_functions and tails[0] == tails[1]:
        return [first]
    if are_functions or tails[0] == tails[1]:
        raise NotUnderstood("cannot tell whether this is said of both symbols or of the last", verb.unit.token)
    return []


def require_plain_continuation(quantifier: Tree, group: Group) -> None:
    """In a hypothesis, "… for all x, and c > 0" may or may not be for all c."""
    if [each.rule for each in quantifier.children[1:]] == ["noun_phrase", "COMMA", "AND", "noun_phrase"]:
        last = quantifier.children[-1]
        said = Body("", last.unit.token, [each for _, each in group.entries if isinstance(each, Clause)])
        said.ranges = [unit.node for unit in last.units("RANGE")]
        if said.bound & said.mentioned and not any(re.search(r"\\mathbb |ℝ|H$", u.source) for u in last.units("RANGE")):
            raise NotUnderstood("cannot tell whether “for all” reaches this formula", last.unit.token)


def require_plain_any(premise: Tree) -> None:
    """ "If any x satisfies …" may ask for one x or for all."""
    for predication in (each for each in premise.walk() if each.rule == "predication"):
        if predication.unit.terminal == "EVERY" and predication.unit.meaning == "any":
            raise NotUnderstood("“if any” may mean “if some” or “if every”: say which", predication.unit.token)


def has_pause(side: Tree) -> bool:
    """Whether it is several statements, so that a condition or an "if and only if" beside it may reach only one."""
    is_parted = any(part.rule == "pause" or part.unit.meaning == "semicolon" for part in side.walk())
    return is_parted or bool(side.one("HENCE", "ALSO"))


def require_plain_denial(group: Group, tree: Tree) -> None:
    clauses = [entry for _, entry in group.entries if isinstance(entry, Clause)]
    if any(phrase.is_denied for clause in clauses for phrase in clause.description):
        for quantifier in (each for trailing in tree.all("trailing") for each in trailing.all("quantifier")):
            if quantifier.unit.meaning != "any":
                raise NotUnderstood("“not … for all” can mean two things: write “for any”", quantifier.unit.token)


def require_plain_conclusion(condition: Tree, conclusion: Tree) -> None:
    """In "Given A, B, t ≥ 0" with no "then", B may be the claim, and the last formula its range."""
    said = [part.rule for part in conclusion.walk() if not part.children and part.rule != "END"]
    before = [part.rule for part in condition.walk() if not part.children]
    if said == ["RANGE"] and "COMMA" in before and before[-1] in ("FACT", "EQUATION"):
        raise NotUnderstood("cannot tell whether this is the conclusion or its range", conclusion.unit.token)
