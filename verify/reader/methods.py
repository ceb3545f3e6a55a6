"""Methods that are named in words, such as "gradient descent with step size η", as their recurrences."""

import re
from collections.abc import Sequence

from verify.reader.antecedents import FIRST_TERM, LETTER, the_only
from verify.reader.describing import GIVEN, SAID, Describing, Group
from verify.reader.parsing import Tree
from verify.reader.phrases import FORMULAS, METHODS
from verify.reader.phrasing import Unit, only, written
from verify.reader.syntax import Body, Clause
from verify.reader.tokens import NotUnderstood

NAMING = {"label", "role", "sequence", "vector"}  # nouns that say no more than a method does
STEP_LETTER = re.compile(r"(\\(eta|gamma|alpha|tau) |[ηγατh])(_.+)?")  # what "with …" can give as a step size


def sequence_named(units: Sequence[Unit]) -> str:
    """One sequence, which may be written as x_1, x_2, …."""
    return units[0].subjects[0] if len(units) == 1 and re.search("dots|…", units[0].source) else only(units)[0]


class Methods(Describing):
    def origin(self, group: Group, role: str, named: str | None, tree: Tree) -> None:
        self.run(group, role, named, tree.one("run") or tree)

    def run(self, group: Group, role: str, named: str | None, tree: Tree) -> None:
        """A method with its settings. Where its rule is written out, that is what counts."""
        at, rules = tree.unit.token, tree.units("RANGE", "FACT", "EQUATION")
        steps, targets = self._settings(group, role, tree)
        named = next((unit.source for unit in tree.units("TERM")), named)
        for start in tree.all("start"):
            named = self.start(group, GIVEN, named, start)
        if rules:
            if any(step not in rules[0].source for step in steps):
                raise NotUnderstood("cannot tell where the step size is in this rule", at)
            if any(each.partition("+")[0] not in rules[0].source for each in targets):
                raise NotUnderstood("cannot tell where this function or set is in the rule", at)
            group.add(GIVEN, Clause((rules[0].node,)))
            return
        if tree.one("ONE_STEP"):
            raise NotUnderstood("cannot tell from which point this step goes", at)
        x = self.antecedents.iterates(named, "".join(steps), at)
        slope = x.at(x.letter, "g" if self.antecedents.mentions("g") else "\\hat g")
        clauses = self._rule(tree, steps, targets, x=x.at(x.letter), next=x.at(f"{x.letter}+1"), g=slope)
        first = self.antecedents.first_index(x)
        group.add(GIVEN, Body("let", at, clauses, [written(rf"{x.letter} \ge {first}", at).node]))
        if first == "1":  # so that an index with no range may start there too
            group.add(GIVEN, Clause((written(x.at(first), at).node,)))

    def step(self, group: Group, role: str, named: str, tree: Tree) -> None:
        """As in "y is obtained from x by one step of gradient descent"."""
        [run] = tree.all("run")
        points = [self.object(group, GIVEN, each) for each in (*tree.all("object"), *run.all("start"))]
        if run.one(*FORMULAS) or self.words(group, GIVEN, tree.one("nominal")).meanings - NAMING:
            raise NotUnderstood("this description of a step is not understood", tree.unit.token)
        point = the_only(points, "starting point", tree.unit.token)
        group.add(GIVEN, *self._rule(run, *self._settings(group, role, run), x=point, next=named, g="\\hat g"))

    def start(self, group: Group, role: str, named: str | None, tree: Tree) -> str | None:
        """Gives a name of the sequence, if there is one."""
        point = self.object(group, role, tree)
        if FIRST_TERM.match(point) and (named is None or point.partition("_")[0] in named):
            return named or point
        iterates = self.antecedents.iterates(named, "", tree.unit.token)
        first = iterates.at(self.antecedents.first_index(iterates))
        group.add(role, Clause((written(f"{first} = {point}", tree.unit.token).node,)))
        return named

    def _settings(self, group: Group, role: str, tree: Tree) -> tuple[list[str], list[str]]:
        """The step sizes, and the functions and sets that it runs on."""
        at = tree.unit.token
        if self.is_claiming and role == SAID:
            raise NotUnderstood("not supported: a claim that a method gives these points", at, unsupported=True)
        if self.words(group, GIVEN, tree.one("nominal")).meanings - NAMING:
            raise NotUnderstood("this description of a method is not understood", at)
        steps = []
        for step in tree.all("step"):
            [unit] = step.units(*FORMULAS)
            self.describe(group, GIVEN, [unit], [])
            for related in step.all("related"):
                self.relate(group, GIVEN, [unit], related)
            steps += [each for each in unit.subjects if step.one("STEP") or STEP_LETTER.fullmatch(each)]
        return steps, [self.object(group, GIVEN, target) for target in tree.all("target")]

    def _rule(self, tree: Tree, steps: Sequence[str], targets: Sequence[str], **parts: str) -> list[Clause]:
        """`parts` has the point, the next point, and a name for a subgradient."""
        [method], known = tree.units("METHOD"), self.antecedents
        at, rule = method.token, METHODS[method.meaning]
        steps = steps or list(known.steps)
        if len(steps) != 1:
            raise NotUnderstood("this method needs one step size: write “with step size …”", at)
        parts["step"] = steps[0] if re.fullmatch(rf"{LETTER}(_\w|_\{{\w\}})?", steps[0]) else f"({steps[0]})"
        sets = [each for each in targets if each in known.sets]
        functions = [each for each in targets if each not in known.sets]
        if "<set>" in rule:
            parts["set"] = the_only(sets, "set", at) if sets else known.region(at)
        elif sets or (known.problem and known.problem[1]):
            raise NotUnderstood("cannot tell whether this method projects onto the set", at)
        if "<r>" in rule:
            terms = functions[0].split("+") if functions and "+" in functions[0] else list(known.functions)
            terms = [each for each in terms if not any(text.startswith(f"{each}=") for text in known.formulas)]
            parts["f"] = the_only([each for each in terms if known.functions.get(each)], "smooth term", at)
            parts["r"] = the_only([each for each in terms if each != parts["f"]], "proximal term", at)
        else:
            function = the_only(functions, "function", at) if functions else known.function(at)
            parts["f"] = f"({function})" if "+" in function else function
        formulas = [r"<g> \in \partial <f>(<x>)"] * ("<g>" in rule) + [f"<next> = {rule}"]
        return [Clause((written(each, at, **parts).node,)) for each in formulas]
