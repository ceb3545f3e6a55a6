"""What a statement's text must say, so that no term can pass for another."""

from collections.abc import Callable
from functools import lru_cache

from verify.evidence.names import require_clear_names
from verify.evidence.reading import BadEvidence
from verify.printing import declarations, text
from verify.printing.layout import KNOWN_FORMULAS, symbols_in
from verify.printing.statements import Printer
from verify.terms import FORMULA, OUTCOMES, Family, Lemma, Map, Op, Step, Subset, Term
from verify.terms.ops import BINDERS
from verify.terms.sorts import spaces_of

# The constructs that may take an outcome. Any other would treat it as a vector.
_TAKE_AN_OUTCOME = BINDERS | {Op.APPLY, Op.AT, Op.MEMBER}


def symbols(lemma: Lemma, step: Step | None) -> tuple[str, ...]:
    """What the lemma's own text leaves unsaid: a step's variables, unstated definitions, and namesakes."""
    goal = lemma.goal(step)
    own = [*lemma.goal().hypotheses, lemma.claim]
    formulas = [*goal.hypotheses, goal.conclusion]
    meant = declarations([*lemma.goal().hypotheses, _apart(lemma.claim), *formulas[:-1], _apart(goal.conclusion)])
    said = declarations(own)
    lines = [line for line in meant if line not in said]
    stated = {hypothesis.args[0] for hypothesis in goal.hypotheses if hypothesis.op is Op.DEFINED}
    parts = symbols_in(formulas)
    lines += [text(Term(Op.DEFINED, (part,))) for part in parts if part.op is Op.NAMED and part not in stated]
    # Each formula is printed alone, where two symbols can have one name.
    together = _texts(frozenset(Printer(formulas).names.items()))
    for formula in formulas:
        if (full := together(formula)) != (alone := text(formula)):
            lines.append(f"“{alone}” stands for “{full}”")
    return tuple(dict.fromkeys(lines))


@lru_cache(maxsize=8)
def _texts(names: frozenset[tuple[Term, str]]) -> Callable[[Term], str]:
    """Most steps of a lemma have the same names, and repeat its hypotheses."""
    return lru_cache(KNOWN_FORMULAS)(Printer.with_names(dict(names)).text)


def _apart(conclusion: Term) -> Term:
    """So that a conclusion k ∈ ℕ is not taken for a declaration."""
    return Term(Op.AND, (conclusion,))


def require_faithful_text(lemma: Lemma) -> None:
    steps = (formula for step in lemma.steps for formula in (*step.given, step.formula))
    formulas = [*lemma.goal().hypotheses, lemma.claim, *steps]
    require_clear_names(formulas)
    for part in dict.fromkeys(part for formula in formulas for part in formula.subterms()):
        if part.op is Op.VARIABLE and part.sort == FORMULA:
            raise BadEvidence("a variable stands for a statement")
        if part.op is Op.OR and len(part.args) == 1:  # it prints as its alternative, but also says that this is defined
            raise BadEvidence("a disjunction has only one alternative")
        if _misuses_outcomes(part):
            raise BadEvidence("it treats the outcomes as a space of vectors")


def _misuses_outcomes(part: Term) -> bool:
    """An outcome is a variable, at which a random function is taken."""
    if part.sort == OUTCOMES:
        return part.op is not Op.VARIABLE
    spaces = spaces_of(part.sort)
    vectors = spaces[:-1] if isinstance(part.sort, Subset) else spaces
    if isinstance(part.sort, Map | Family):
        vectors = spaces[-1:]
    if OUTCOMES in vectors or any(space.values == OUTCOMES for space in spaces):
        return True
    if part.op is Op.HAS and spaces_of(part.args[0].sort)[0] == OUTCOMES:
        return part.data not in ("square-integrable", "bounded below")
    return part.op not in _TAKE_AN_OUTCOME and any(arg.sort == OUTCOMES for arg in part.args)
