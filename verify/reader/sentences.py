"""A sentence as commands and claims, and how far each of its quantifiers reaches."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from verify.reader import parsing
from verify.reader.adverbs import without_adverbs, without_ellipses
from verify.reader.ambiguities import (
    exists_for_each,
    has_pause,
    require_plain_any,
    require_plain_conclusion,
    require_plain_denial,
)
from verify.reader.antecedents import Antecedents
from verify.reader.describing import ASIDE, SAID, Group
from verify.reader.notation import COUNTING_LETTERS
from verify.reader.parsing import Tree
from verify.reader.phrases import PHRASES
from verify.reader.phrasing import source, spoken, units
from verify.reader.predicates import ITEMS, Predicates
from verify.reader.prose import Item, Maths, outline
from verify.reader.rewriting import paraphrased
from verify.reader.syntax import Body, Clause, Sentence, is_before
from verify.reader.tokens import MAX_SENTENCE_ITEMS, NotUnderstood, Unread, unsupported

_METHOD_NAMES = [" ".join(words) for words, (terminal, _) in PHRASES.items() if terminal == "METHOD"]


def antecedents_for(items: Sequence[Item]) -> Antecedents:
    text = outline(items)
    has_method = any(f" {name} " in f" {text} " for name in _METHOD_NAMES)
    return Antecedents([source(item.tokens) for item in spoken(items) if isinstance(item, Maths)], has_method)


def parse_sentence(written: Sequence[Item], antecedents: Antecedents | None = None) -> Sentence:
    """`antecedents` has what the earlier sentences of the statement named."""
    items = list(spoken(written))
    if len(items) > MAX_SENTENCE_ITEMS:
        raise Unread(f"this sentence has more than {MAX_SENTENCE_ITEMS} words and formulas", items[0].token)
    found, likely = without_adverbs(units(paraphrased(items)))
    for item in items:
        if not isinstance(item, Maths) and item.token.is_macro:
            raise unsupported(f"the macro {item.token.text}", item.token)
    while found and found[-1].terminal in ("COMMA", "COLON"):
        found.pop()
    if not found:
        return Sentence()
    sentence = _Builder(antecedents or antecedents_for(items)).sentence(parsing.parse(without_ellipses(found)))
    for probability in likely:
        bodies = [*sentence.commands, *sentence.claims, *sentence.provisos]
        thens = [unit.token for unit in found if unit.terminal in ("THEN", "HENCE", "HAVE")]
        is_claimed = not sentence.commands or any(is_before(then, probability.token) for then in thens)
        body = sentence.claim if is_claimed else bodies[0] if len(bodies) == len(bodies[0].clauses) == 1 else None
        is_late = any(is_before(each.token, probability.token) for each in sentence.provisos)
        if body is None or body.probability or is_late or sentence.sides or len(sentence.claims) > 1:
            raise NotUnderstood("cannot tell what has this probability", probability.token)
        body.probability = probability
    return sentence


class _Builder(Predicates):
    def sentence(self, tree: Tree) -> Sentence:
        premises, conclusion = tree.all("premise", "condition", "antecedent"), tree.one("conclusion")
        is_announced = any(part.rule in ("turn", "IFF", "LIKEWISE", "IMPLIES") for part in tree.walk())
        sentence = Sentence(is_announced=is_announced or bool(conclusion and premises))
        outer = Group(tree.unit.token)
        for leading in tree.all("leading"):
            self.quantify(outer, leading)
        mood = "assume"
        for premise in premises:
            opener = (premise.one("IF", "OPENER", "GIVEN", "THAT") or premise).unit
            is_continued = opener.terminal == "THAT" and mood == "if"
            mood = "if" if premise.rule == "antecedent" or is_continued else opener.meaning
            own = Group(opener.token)
            if mood == "if":
                require_plain_any(premise)
            for leading in premise.all("leading"):
                self.quantify(outer if mood == "if" else own, leading)
            groups = self._groups(premise)
            groups = self._under(own, groups, mood) if own.ranges or own.entries else groups
            last = groups[-1]
            following = Group(last.token)
            if conclusion and premise is premises[-1] and last.ranges and not _bound(last) & _mentioned(last):
                following = replace(following, ranges=last.ranges, guards=last.guards)  # "Given f, for all x, …"
                last.ranges, last.guards = [], []
            if outer.ranges and mood != "if" and premise is premises[0]:
                groups, outer = self._under(outer, groups, mood), Group(outer.token)
            outer.ranges, outer.guards = outer.ranges + following.ranges, outer.guards + following.guards
            for group in groups:
                group.token = premise.unit.token if group is groups[0] else group.token
                sentence.commands += _commands(group, mood)
        if conclusion:
            if premises and not tree.one("turn"):
                require_plain_conclusion(premises[-1], conclusion)
            self._conclusion(sentence, conclusion, outer)
        elif outer.ranges or outer.entries:
            sentence.commands[:0] = _commands(_fixed(outer), "let")
        return sentence

    def _groups(self, tree: Tree) -> list[Group]:
        found: list[Group] = []
        for before, part in pairwise([tree, *tree.children]):
            if part.rule in ("group", "tight"):
                found.append(Group(part.unit.token))
                self.items(found[-1], SAID, part)
                require_plain_denial(found[-1], part)
                if self.is_claiming:
                    _require_conjunction(part, before if found[1:] and not _is_restated(tree, part) else None)
                if not self.is_claiming and len(found) > 1 and _is_restated(tree, part):
                    _mark_restated(found[-2], part)
                is_led = part.children[0].rule == "leading" or before.rule == "COLON"
                if len(found) > 1 and not is_led:
                    _share_quantifier(found[:-1], found[-1])
        return found

    def _under(self, outer: Group, groups: list[Group], mood: str) -> list[Group]:
        """ "For k ≥ 0, let x_{k+1} = …" is for every k, and "For x ∈ H, let y = …" fixes x."""
        nodes = [node for group in groups for _, each in group.entries for node in _body(each, outer).clauses[0].nodes]
        scripts = {each.text for node in nodes for part in node.walk() for s in part.scripts for each in s.walk()}
        if mood != "assume" and not _bound(outer) <= scripts & COUNTING_LETTERS:
            return [_fixed(outer), *groups]
        for group in groups:
            if group.witness:
                raise exists_for_each(group.witness)
            if group is groups[0] or _bound(outer) & _free(group):
                group.ranges, group.guards = outer.ranges + group.ranges, outer.guards + group.guards
        return [Group(outer.token, outer.entries), *groups]

    def _conclusion(self, sentence: Sentence, tree: Tree, outer: Group) -> None:
        self.is_claiming = True
        for leading in tree.all("leading"):
            self.quantify(outer, leading)
        sides = [self._groups(side) for side in tree.all("side")]
        if tree.one("proviso") and any(map(has_pause, tree.all("side"))):
            raise NotUnderstood(
                "cannot tell which conclusions this condition governs", tree.all("proviso")[0].unit.token
            )
        if tree.one("IFF") and any(map(has_pause, tree.all("side"))):
            raise NotUnderstood("cannot tell how far this equivalence reaches", tree.units("IFF")[0].token)
        after = Group(tree.unit.token)
        for aside in tree.all("aside"):
            self._aside(after, aside)
        self.is_claiming = False
        for proviso in tree.all("proviso"):
            condition = Group(proviso.unit.token)
            self.items(condition, SAID, proviso)
            if _bound(condition) & {name for side in sides for group in side for name in _free(group)}:
                raise NotUnderstood("cannot tell whether “for all” belongs to the condition", condition.token)
            sentence.provisos += _commands(condition, "if")
        groups = [group for side in sides for group in side]
        presupposed = []
        for group in (outer, after, *groups):
            for role, entry in group.entries:
                if role != SAID:
                    body = _body(entry, group)
                    presupposed.append(replace(body, mood="where" if role == ASIDE else "let"))
                elif isinstance(entry, Body):
                    raise NotUnderstood("cannot tell how far this “for all” reaches", entry.token)
        sentence.provisos[:0] = sorted(presupposed, key=lambda body: body.mood != "where")
        if len(sides) > 1:
            if not tree.one("LIKEWISE"):
                _widen(outer, sides)
            sentence.sides = [[_claim(group, Group(group.token)) for group in side] for side in sides]
            sentence.claims = [Body("claim", groups[0].token, [], outer.ranges, outer.guards)]
        else:
            sentence.claims = [_claim(group, outer) for group in groups]


def _body(entry: Clause | Body, group: Group) -> Body:
    return entry if isinstance(entry, Body) else Body("assume", entry.subjects[0].token, [entry])


def _bound(group: Group) -> set[str]:
    return Body("", group.token, ranges=group.ranges).bound


def _mentioned(group: Group) -> set[str]:
    return {name for _, entry in group.entries for name in _body(entry, group).mentioned}


def _free(group: Group) -> set[str]:
    bodies = [_body(entry, group) for _, entry in group.entries]
    return {name for body in bodies for name in body.mentioned - body.bound} - _bound(group)


def _fixed(group: Group) -> Group:
    """Its quantifier as "Let …"."""
    clauses = [*(Clause((node,)) for node in group.ranges), *group.guards]
    return Group(group.token, [*((SAID, each) for each in clauses), *group.entries])


def _joined(clauses: Sequence[Clause]) -> list[Clause]:
    return [replace(each, joined_to=following.subjects[0]) for each, following in pairwise(clauses)] + [*clauses[-1:]]


def _commands(group: Group, mood: str) -> list[Body]:
    """A group of hypotheses, in order. A quantifier reaches those of its clauses that mention its variables."""
    found: list[Body] = []
    for role, entry in group.entries:
        own = "assume" if role == ASIDE and mood != "if" else mood
        if isinstance(entry, Body):
            found.append(replace(entry, mood="if") if mood == "if" else entry)
        elif found and not found[-1].ranges and (found[-1].mood == own or group.ranges):
            found[-1].clauses.append(entry)
        else:
            found.append(Body(own, entry.subjects[0].token if found else group.token, [entry]))
    for body in found:
        body.clauses = _joined(body.clauses)
    if group.ranges:
        plain = [body for body in found if not body.ranges]
        reached = [body for body in plain if _bound(group) & body.mentioned]
        if not reached or any(_bound(group) & (body.mentioned - body.bound) for body in found if body.ranges):
            raise NotUnderstood("cannot tell what “for all” ranges over here", group.ranges[0].token)
        for body in reached:
            body.ranges, body.guards = group.ranges, group.guards
    return found


def _claim(group: Group, outer: Group) -> Body:
    clauses = [entry for role, entry in group.entries if role == SAID and isinstance(entry, Clause)]
    if not clauses:
        raise NotUnderstood("this conclusion states nothing that can be checked", group.token)
    return Body("claim", group.token, clauses, outer.ranges + group.ranges, outer.guards + group.guards)


def _share_quantifier(earlier: Sequence[Group], last: Group) -> None:
    """In "A(x), that is, B(x), for all x" the quantifier is of both."""
    for group in earlier:
        if _bound(last) & _free(group):
            if _bound(last) & _bound(group):
                raise NotUnderstood("cannot tell how far this “for all” reaches", last.ranges[0].token)
            group.ranges, group.guards = group.ranges + last.ranges, group.guards + last.guards


def _widen(outer: Group, sides: Sequence[Sequence[Group]]) -> None:
    """A quantifier at either end of an equivalence is of the whole only if every side mentions its variables."""
    free = [{name for group in side for name in _free(group)} for side in sides]
    if any(not _bound(outer) & each for each in free) and any(_bound(outer) & each for each in free):
        raise NotUnderstood("cannot tell whether “for all” belongs to one side or to both", outer.ranges[0].token)
    last = sides[-1][-1]
    said = [entry.subjects[0].token for role, entry in last.entries if role == SAID and isinstance(entry, Clause)]
    shared = _bound(last) & set().union(*free[:-1])
    if shared and said and not is_before(last.ranges[0].token, said[0]):
        if shared != _bound(last):
            raise NotUnderstood("cannot tell whether “for all” belongs to one side or to both", last.ranges[0].token)
        outer.ranges, outer.guards = outer.ranges + last.ranges, outer.guards + last.guards
        last.ranges, last.guards = [], []


def _require_conjunction(tree: Tree, joint: Tree | None) -> None:
    """In "Then A, B", the second may be a condition."""
    parts = [
        each for each in (joint or tree, *tree.children) if each.rule in (*ITEMS, "AND", "COMMA", "COLON", "pause")
    ]
    last = max(at for at, each in enumerate(parts) if each.rule in ITEMS)
    if last and parts[last - 1].rule == "COMMA" and parts[last - 1].unit.meaning == "comma":
        raise NotUnderstood("cannot tell whether this is a condition or another conclusion", parts[last].unit.token)


def _is_restated(tree: Tree, group: Tree) -> bool:
    joints = [each for each in tree.children[: tree.children.index(group)] if each.rule not in ("COMMA", "COLON")]
    return joints[-1].rule in ("THAT_IS", "HENCE")


def _mark_restated(group: Group, restatement: Tree) -> None:
    """Authors define "smooth" and "PL" in more than one way. With two gradients, smoothness is the usual one."""
    sources = "".join(part.unit.source for part in restatement.walk() if not part.children)
    varying = {"PL"} if sources.count("\\nabla") + sources.count("∇") > 1 else {"PL", "smooth"}
    for position, (role, entry) in enumerate(group.entries):
        if isinstance(entry, Clause):
            description = tuple(
                replace(each, qualities=tuple(replace(q, is_restated=q.meaning in varying) for q in each.qualities))
                for each in entry.description
            )
            group.entries[position] = role, replace(entry, description=description)
