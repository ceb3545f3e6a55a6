"""The sheets and the answer key as HTML files that load nothing, and their folder."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from verify.classroom.sheets.planting import Handout, NoSheet, Planted
from verify.classroom.sheets.roster import file_name
from verify.printing import declarations
from verify.printing.shapes import Formula, formula
from verify.report.destination import write_atomically
from verify.report.page import counted
from verify.report.templating import templates
from verify.results import Verdict
from verify.terms import Op, Term

SHEETS = "sheets"  # the folder to hand out
KEY = "key.html"


@dataclass(frozen=True)
class _Shown:
    """A chain as it is printed."""

    given: list[Formula]
    steps: list[tuple[int, Formula]]


def write_sheets(handout: Handout, folder: Path) -> None:
    """Students can be added to a folder. Raises `NoSheet` rather than lose the key to a sheet that is there."""
    pages = _pages(handout)
    present = sorted((folder / SHEETS).glob("*.html"))
    for path in present:
        if path.read_bytes() != pages.get(path.relative_to(folder)):
            raise NoSheet(f"{path} is not one of these sheets, and would lose its key: choose another --output")
    if (folder / KEY).exists() and not present:
        raise NoSheet(f"{folder / KEY} is already there: choose another --output")
    (folder / SHEETS).mkdir(parents=True, exist_ok=True)
    for path, content in pages.items():
        write_atomically(folder / path, content)


def _pages(handout: Handout) -> dict[Path, bytes]:
    environment = templates("verify.classroom.sheets")
    environment.filters.update(formula=formula)
    lemma, positions = handout.lemma, [position for chain in handout.chains for position in chain]
    numbers = {position: number for number, position in enumerate(positions, 1)}
    hypotheses = [each.formula for each in lemma.hypotheses]
    claims = [lemma.claim] if handout.has_claim else []
    hypotheses += _definitions([*hypotheses, *claims], hypotheses)
    in_steps = [term for n in positions for term in (*lemma.steps[n].given, lemma.steps[n].formula)]
    environment.globals.update(
        counted=counted,
        file_name=file_name,
        title=lemma.title,
        declarations=declarations([*hypotheses, *claims, *in_steps]),
        hypotheses=hypotheses,
        claims=claims,
        meanings=handout.meanings,
        numbers=numbers,
        false_steps=lambda planted: [numbers[position] for position in _false_steps(planted)],
    )

    def proof(planted: Sequence[Planted]) -> list[_Shown]:
        changed = dict(change for each in planted for change in each.slip.changed)
        shown = []
        for chain in handout.chains:
            given, originals = lemma.steps[chain[0]].given, [lemma.steps[n].formula for n in chain]
            local = [*given, *_definitions([*given, *originals], [*hypotheses, *given])]
            steps = [(numbers[n], formula(changed.get(n, lemma.steps[n].formula))) for n in chain]
            shown.append(_Shown(list(map(formula, local)), steps))
        return shown

    sheet, key = map(environment.get_template, ("sheet.html", "key.html"))
    pages = {
        Path(SHEETS, file_name(name)): sheet.render(name=name, errors=len(planted), proof=proof(planted))
        for name, planted in handout.sheets.items()
    }
    distinct = {each.slip: each for planted in handout.sheets.values() for each in planted}
    slips = sorted(distinct.values(), key=lambda each: each.slip.steps.start)
    labels = {each.slip: number for number, each in enumerate(slips, 1)}
    pages[Path(KEY)] = key.render(handout=handout, proof=proof(()), slips=slips, labels=labels)
    return {path: page.encode() for path, page in pages.items()}


def _false_steps(planted: Sequence[Planted]) -> list[int]:
    touched = (pair for each in planted for pair in zip(each.slip.steps, each.outcomes, strict=True))
    return [position for position, outcome in touched if outcome.verdict is Verdict.REFUTED]


def _definitions(terms: Sequence[Term], stated: Sequence[Term]) -> list[Term]:
    """Of the symbols that the terms use, where none is stated."""
    named = (part for term in terms for part in term.subterms() if part.op is Op.NAMED and part.free <= term.free)
    return [each for part in dict.fromkeys(named) if (each := Term(Op.DEFINED, (part,))) not in stated]
