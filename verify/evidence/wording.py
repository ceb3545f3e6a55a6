"""What a statement's text must say, so that no term can pass for another."""

import re

from verify.evidence.reading import BadEvidence, quoted
from verify.printing import declarations, text
from verify.properties import unfold
from verify.terms import Lemma, Op, Step, Term
from verify.terms.sorts import spaces_of

# A symbol named `1`, `a + b` or `x ≤ y` would print as a formula.
_LOOKS_LIKE_A_FORMULA = re.compile(r"^[\s\d./]*$|^[-−\s]|\s$|[≤≥<>=≠∈⊂:·‖⟨⟩]|\s([-−+]|and|or|if|then|is)\s")


def symbols(lemma: Lemma, step: Step | None) -> tuple[str, ...]:
    """What the lemma's own text leaves unsaid: a step's variables, and definitions that no hypothesis states."""
    goal = lemma.goal(step)
    lines: list[str] = []
    if step is not None:
        own = [*lemma.goal().hypotheses, lemma.claim]
        said = declarations(own)
        lines += [line for line in declarations([*own, *step.given, step.formula]) if line not in said]
    stated = {hypothesis.args[0] for hypothesis in goal.hypotheses if hypothesis.op is Op.DEFINED}
    parts = dict.fromkeys(part for formula in (*goal.hypotheses, goal.conclusion) for part in formula.subterms())
    lines += [text(Term(Op.DEFINED, (part,))) for part in parts if part.op is Op.NAMED and part not in stated]
    return tuple(dict.fromkeys(lines))


def require_faithful_text(lemma: Lemma) -> None:
    steps = (formula for step in lemma.steps for formula in (*step.given, step.formula))
    for part in Term(Op.AND, (*lemma.goal().hypotheses, lemma.claim, *steps)).subterms():
        names = [space.name for space in spaces_of(part.sort)]
        if part.op in (Op.VARIABLE, Op.NAMED):
            names.append(part.name)
        if misleading := [name for name in names if _LOOKS_LIKE_A_FORMULA.search(name)]:
            raise BadEvidence(f"the name {quoted(misleading[0])} would be read as a formula")
        if part.op is Op.HAS:
            unfold(part)  # raises unless the arguments are those of the property
