"""What is taken out of a sentence before it is parsed, and what its author left out."""

import re
from collections.abc import Sequence

from verify.reader.antecedents import FIRST_TERM
from verify.reader.formulas import Node
from verify.reader.notation import COUNTING_LETTERS
from verify.reader.phrases import FORMULAS
from verify.reader.phrasing import Unit
from verify.reader.ranging import tends_to_infinity


def without_adverbs(written: list[Unit]) -> tuple[list[Unit], list[Node]]:
    """Takes out "almost surely", "as k → ∞", "after k steps" and "with probability at least p", and gives each p."""
    found: list[Unit] = []
    likely = []
    rest = written[::-1]
    has_limit = False
    while rest:
        unit = rest.pop()
        operand = rest[-1].node if rest and rest[-1].maths and unit.terminal in ("LIKELY", "AS") else None
        if unit.terminal == "LIKELY" and operand:
            likely.append(rest.pop().node)
        elif unit.terminal == "AS" and operand and tends_to_infinity(operand) and has_limit:
            rest.pop()
        elif unit.terminal == "AFTER" and _counts_steps(rest[:-3:-1]):
            del rest[-2:]
        elif unit.terminal == "DENOTE" and rest and rest[-1].maths:
            found += [unit._replace(terminal="OPENER", meaning="let"), rest.pop(), Unit("BE", "be", unit.token)]
        elif unit.terminal == "START" and not found and any(FIRST_TERM.match(each.source) for each in rest[-4:]):
            found.append(unit._replace(terminal="OPENER", meaning="let"))
        elif unit.terminal not in ("SURELY", "BOTH"):
            has_limit |= unit.terminal == "CONVERGES" or bool(unit.maths and unit.maths.relations == ["→"])
            is_repeated = found and unit.terminal == found[-1].terminal and unit.terminal in ("COMMA", "AND")
            found += [] if is_repeated else [unit]
            continue
        if rest and rest[-1].terminal == "COMMA" and (not found or found[-1].terminal in ("COMMA", "THEN", "OPENER")):
            rest.pop()
    return found, likely


def _counts_steps(following: Sequence[Unit]) -> bool:
    kinds = [(unit.terminal, unit.meaning) for unit in following]
    return kinds == [("TERM", ""), ("PLURAL", "role")] and following[0].source in COUNTING_LETTERS


def without_ellipses(written: Sequence[Unit]) -> list[Unit]:
    """Completes "…, k = 0, 1, …" with "for", "With η = 1" with "given", and "K- and L-smooth" with "smooth"."""
    found: list[Unit] = []
    for position, unit in enumerate(written):
        following = [each.terminal for each in written[position + 1 : position + 4]]
        if unit.terminal == "RANGE" and _is_range_of(found, unit, is_last=not following):
            found += [Unit("FOR", "all", unit.token), unit]
        elif unit.terminal == "ATTAINED":
            subject = "PRONOUN" if unit.meaning == "it" else "WHICH"
            found += [unit._replace(terminal=subject), Unit("ATTAINS", "attains", unit.token)]
        elif unit.terminal == "FOR" and following[:1] in (["THE"], ["ITS"]) and _is_naming(found[-2:]):
            found.append(Unit("BE", "be", unit.token))
        elif unit.terminal == "CONSTANT" and following == ["AND", "CONSTANT", "MEASURED"]:
            found += [unit, written[position + 3]]
        else:
            found.append(
                unit._replace(terminal="GIVEN", meaning="let") if unit.terminal == "HAVING" and not found else unit
            )
    return found


def _is_naming(before: Sequence[Unit]) -> bool:
    """As in "write P for the projection"."""
    return [(each.terminal, each.meaning) for each in before] == [("OPENER", "define"), ("TERM", "")]


def _is_verb_of_method(units: Sequence[Unit], at: int) -> bool:
    """As in "Gradient descent with … yields"."""
    starts = [0, *(end + 1 for end in range(at) if units[end].terminal == "COMMA")]
    return (
        units[at].terminal == "SATISFIES"
        and units[starts[-1] if units[0].terminal == "GIVEN" else 0].terminal == "METHOD"
    )


def _is_range_of(before: Sequence[Unit], unit: Unit, *, is_last: bool) -> bool:
    """Whether this formula says for which values the one before it holds."""
    formulas = [each for each in before if each.terminal in FORMULAS]
    if not formulas or before[-1].terminal not in ("COMMA", *FORMULAS):
        return False
    turns = [at for at, each in enumerate(before) if each.terminal in ("THEN", "HAVE")]
    turns = turns or [at for at in range(1, len(before)) if _is_verb_of_method(before, at)]
    quantifiers = [at for at, each in enumerate(before) if each.terminal in ("FOR", "FORALL", "IF", "WHERE", "HAVING")]
    if any(each.terminal in ("FOR", "FORALL") for each in before[-3:]):
        return False
    is_claimed = (
        is_last and bool(turns) and formulas[-1].terminal != "RANGE" and max(quantifiers, default=-1) < turns[-1]
    )
    if unit.subjects[0] not in ("i", "j", "k", "t", "K", "N", "T") or len(unit.subjects) > 1:
        return is_claimed and bool(re.search(r"(\\in |∈)(\\mathbb \{?R\}?\^|ℝ\^|H$)", unit.source))
    is_used = any(re.search(rf"_\{{?{unit.subjects[0]}\b", each.source) for each in formulas)
    is_stepped = formulas[-1].terminal == "EQUATION" and f"{unit.subjects[0]}+1" in formulas[-1].source
    return is_used and (is_claimed or is_stepped or bool(re.search(r"dots|…|\[\w\]", unit.source)))
