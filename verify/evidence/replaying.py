"""A report's verdicts and words, against its records."""

import json
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

from verify.certifier import Counterexample, cases, on_outcomes
from verify.evidence.findings import Finding, Replayed
from verify.evidence.names import require_no_decoys
from verify.evidence.reading import MAX_OUTCOMES, BadEvidence, at, earlier, expect, field, parse, quoted
from verify.evidence.records import FORMAT, Archive
from verify.evidence.tables import children_first
from verify.evidence.wording import require_faithful_text, symbols
from verify.kernel import Theorem
from verify.printing import declarations, text
from verify.results import Outcome, Problem, Report, Result, Verdict
from verify.terms import Goal, Lemma, Op, Step, Term
from verify.terms.build import FALSE, conjuncts

SCHEMA = 1
DECIDED = (Verdict.PROVED, Verdict.REFUTED, Verdict.VACUOUS)
LONGEST_QUOTATION = 300  # characters
LONGEST_CAUSE = 2_000

# The fields that speak for a verdict, with the verdicts that they may stand beside.
_BELONGS_TO = {
    "evidence": DECIDED,
    "counterexample": (Verdict.REFUTED,),
    "certificate": (Verdict.PROVED, Verdict.VACUOUS, Verdict.UNDECIDED, Verdict.UNSUPPORTED),
    "partial": tuple(verdict for verdict in Verdict if verdict not in DECIDED),
}


def versions() -> dict[str, str]:
    """Of all that a verdict rests on."""
    return {
        "verify": version("verify-proofs"),
        "python": platform.python_version(),
        "python-flint": version("python-flint"),
    }


class StoredReport:
    """Raises `BadEvidence` if it is no report with evidence. Its `versions` are never read: anyone can edit them."""

    def __init__(self, content: bytes) -> None:
        self._document = document = parse(content)
        with at("it is not a report of `verify check`"):
            schema, self._results = field(document, "schema", int), field(document, "results", list)
        if schema != SCHEMA:
            raise BadEvidence(f"its schema is {quoted(schema)}, and this release reads {SCHEMA}")
        self._first_chain = len(self._results)
        with at("it is not a report of `verify check`"):
            self._results = self._results + _listed(document, "chains")
        if not self._results:
            raise BadEvidence("it holds no results")
        inner = (each.get(key) for each in self._results if isinstance(each, dict) for key in ("steps", "parts"))
        if len(self._results) + sum(len(each) for each in inner if isinstance(each, list)) > MAX_OUTCOMES:
            raise BadEvidence(f"it has more than {MAX_OUTCOMES:,} claims and steps")
        if "evidence" not in document:
            raise BadEvidence("it holds no evidence: use `verify check --format json`, or `evidence=True` in Python")
        with at("evidence"):
            if (stored := field(document["evidence"], "format", int)) != FORMAT:
                raise BadEvidence(f"its format is {quoted(stored)}, and this release reads {FORMAT}")
            self._archive = Archive(field(document["evidence"], "records", dict))

    def __len__(self) -> int:
        return len(self._results)

    def id(self, index: int) -> str:
        match self._results[index]:
            case {"id": str(found)}:
                return _shortened(found, LONGEST_QUOTATION)
        return f"results[{index}]" if index < self._first_chain else f"chains[{index - self._first_chain}]"

    def replay(self, index: int) -> Replayed:
        return _ResultCheck(self._archive).run(self.id(index), self._results[index], index >= self._first_chain)

    def failures(self) -> tuple[str, ...]:
        """Whether the exit status is one that the verdicts can give."""
        try:
            with at("the exit status cannot be confirmed"):
                listed = field(self._document, "problems", list)
                problems = tuple(Problem("", is_emptiness=bool(expect(each, dict).get("empty"))) for each in listed)
                read = tuple(_verdicts(each, index >= self._first_chain) for index, each in enumerate(self._results))
                report = Report(read[: self._first_chain], problems, chains=read[self._first_chain :])
                stated, interrupted = field(self._document, "exit_status", int), self._document.get("interrupted")
        except BadEvidence as error:
            return (str(error),)
        if stated in (report.status(), report.status(only_refuted_fails=True)) or (interrupted and stated):
            return ()
        return (f"the report gives the exit status {quoted(stated)}, but its verdicts give {report.status():d}",)


def _listed(holder: Any, name: str) -> list[Any]:
    """A list that is left out when it is empty, or that earlier releases did not write."""
    return field(holder, name, list) if name in expect(holder, dict) else []


def _verdicts(stored: Any, is_chain: bool) -> Result:
    """The result with nothing but what its status depends on."""

    def outcome(part: Any) -> Outcome:
        if (word := field(part, "verdict", str)) not in [*Verdict]:
            raise BadEvidence(f"{quoted(word)} is not a verdict")
        return Outcome("", None, Verdict(word), internal_error=bool(part.get("internal_error")))

    steps = tuple(map(outcome, field(stored, "steps", list)))
    if is_chain:
        if {"verdict", "parts"} & stored.keys() or any(step.verdict is Verdict.REFUTED for step in steps):
            raise BadEvidence("a chain in running text has no claim, and is never refuted")
        return Result("", "", None, None, Outcome("", None), steps, is_chain=True)
    parts = tuple(map(outcome, _listed(stored, "parts")))
    return Result("", "", None, None, outcome(stored), steps, erratum=field(stored, "erratum", bool), parts=parts)


class _ResultCheck:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._findings: list[Finding] = []

    def run(self, id: str, stored: Any, is_chain: bool) -> Replayed:
        confirmed: dict[str, Verdict] = {}
        checked: list[tuple[str, Verdict, Step | None]] = []
        undecided, shown = 0, list[str]()
        with self._guard("result"):
            result = _verdicts(stored, is_chain)
            undecided = sum(outcome.verdict not in DECIDED for outcome in result.outcomes)
            lemma = self._statement(stored) if undecided < len(result.outcomes) else None
            parts = [*stored["steps"], *_listed(stored, "parts"), *([] if is_chain else [stored])]
            for part, (name, outcome) in zip(parts, result.named, strict=True):
                label = name.removeprefix("the ")
                with self._guard(label):
                    _require_fitting_fields(part, outcome.verdict)
                    if lemma and outcome.verdict in DECIDED:
                        step = None if part is stored else earlier(lemma.steps, field(part, "step", int))
                        self._outcome(label, part, outcome.verdict, lemma, step)
                        confirmed[label] = outcome.verdict
                        checked.append((label, outcome.verdict, step))
            if lemma and any(not finding.is_failure for finding in self._findings):
                shown += _as_checked(lemma, checked)
            if Verdict.VACUOUS in confirmed.values() and Verdict.PROVED in confirmed.values():
                raise BadEvidence("the hypotheses contradict each other, so nothing counts as proved")
            if not is_chain and field(stored, "ok", bool) != result.ok:
                raise BadEvidence("`ok` does not agree with the verdicts")
        verdicts = tuple(confirmed.values())
        return Replayed(id, confirmed.get("claim"), verdicts, undecided, tuple(self._findings), tuple(shown))

    @contextmanager
    def _guard(self, label: str) -> Iterator[None]:
        try:
            with at(label):
                yield
        except BadEvidence as error:
            self._findings.append(Finding(label, _shortened(str(error).removeprefix(f"{label}: "), LONGEST_CAUSE)))

    def _statement(self, stored: Any) -> Lemma:
        lemma = self._archive.statement(field(stored, "statement", str))
        require_faithful_text(lemma)
        steps, parts = ([each["step"] for each in _listed(stored, key) if "step" in each] for key in ("steps", "parts"))
        if sorted(steps + parts) != [*range(len(lemma.steps))] or steps != sorted(steps):
            raise BadEvidence("its steps are not those of its statement, each once and in order")
        hypotheses = lemma.goal().hypotheses
        self._compare("statement", stored, "declarations", declarations([*hypotheses, lemma.claim]))
        self._compare("statement", stored, "hypotheses", list(map(text, hypotheses)))
        return lemma

    def _outcome(self, label: str, part: Any, verdict: Verdict, lemma: Lemma, step: Step | None) -> None:
        if "evidence" not in part:
            raise BadEvidence(f"it is said to be {verdict}, but has no evidence")
        key, goal = field(part, "evidence", str), lemma.goal(step)
        if verdict is Verdict.REFUTED:
            found = self._archive.counterexample(key)
            if found.goal != (_broken_part(part, lemma) if step is None and "step" in part else goal):
                raise BadEvidence("its counterexample is about another statement")
            require_no_decoys(found)
            shown = field(part, "counterexample", dict)
            values = [{"name": name, "value": value} for name, value in found.values]
            self._compare(label, shown, "dimension", found.dimension)
            self._compare(label, shown, "relation", found.relation)
            for name, value in ("values", values), ("left", found.left), ("right", found.right):
                self._compare(label, shown, name, value)
            if "holds" in shown:
                listed = [field(each, "hypothesis", str) for each in field(shown, "holds", list)]
                met = _hypotheses_met(found)
                self._compare(label, {"holds": listed}, "holds", [each for each in listed if each in met])
        else:
            theorem = self._archive.theorem(key)
            if theorem.goal != (goal if verdict is Verdict.PROVED else Goal(lemma.goal().hypotheses, FALSE)):
                raise BadEvidence("its certificate proves another statement")
            if verdict is Verdict.PROVED and _rests_on_contradiction(theorem, lemma):
                raise BadEvidence("its certificate cites a proof that the hypotheses contradict each other")
            account = field(part, "certificate", dict)
            self._compare(label, account, "rules", sorted(theorem.rules))
            self._compare(label, account, "citations", sorted(theorem.citations))
        self._compare(label, part, "formula", text(goal.conclusion))
        self._compare(label, part, "given", list(map(text, step.given if step else ())))
        self._compare(label, part, "symbols", list(symbols(lemma, step)))

    def _compare(self, label: str, holder: Any, name: str, wanted: object) -> None:
        if (said := holder.get(name, [])) != wanted:
            evidence = json.dumps(wanted, ensure_ascii=False)
            message = f"`{name}` is {_excerpt(said)} in the report, but the evidence has {evidence}"
            self._findings.append(Finding(label, message, is_failure=False))


def _broken_part(claim: Any, lemma: Lemma) -> Goal:
    """A claim falls with one of its parts, but not with a step of its proof."""
    step = earlier(lemma.steps, field(claim, "step", int))
    given = {each for formula in lemma.goal(step).hypotheses for each in conjuncts(formula)}
    if not set(_consequences(lemma.claim, given)).issuperset(conjuncts(step.formula)):
        raise BadEvidence("its counterexample is about a step that is no part of it")
    return lemma.goal(step)


def _consequences(claim: Term, given: set[Term]) -> Iterator[Term]:
    for part in conjuncts(claim):
        yield part
        if part.op is Op.FORALL or (part.op is Op.IMPLIES and given.issuperset(conjuncts(part.args[0]))):
            yield from _consequences(part.args[1], given)


def _require_fitting_fields(part: Any, verdict: Verdict) -> None:
    for name, verdicts in _BELONGS_TO.items():
        if name in expect(part, dict) and verdict not in verdicts:
            raise BadEvidence(f"it is said to be {verdict}, but has the field `{name}`")


def _hypotheses_met(found: Counterexample) -> set[str]:
    """As written, and as restated for the case whose relation is broken."""
    ways = cases(on_outcomes(found.goal, found.instance.outcomes))
    restated = [
        hypothesis for case in ways if text(case.conclusion) == found.relation for hypothesis in case.hypotheses
    ]
    written = [part for hypothesis in found.goal.hypotheses for part in (hypothesis, *conjuncts(hypothesis))]
    return set(map(text, written + restated))


def _rests_on_contradiction(root: Theorem, lemma: Lemma) -> bool:
    seen: set[Theorem] = set()
    for theorem in children_first(root, lambda theorem: theorem.cited.values(), seen):
        seen.add(theorem)
    hypotheses = set(lemma.goal().hypotheses)
    return any(each.goal.conclusion is FALSE and hypotheses.issuperset(each.goal.hypotheses) for each in seen)


def _as_checked(lemma: Lemma, parts: list[tuple[str, Verdict, Step | None]]) -> Iterator[str]:
    hypotheses = lemma.goal().hypotheses
    yield from declarations([*hypotheses, lemma.claim])
    yield from (f"assume {text(hypothesis)}" for hypothesis in hypotheses)
    for label, verdict, step in parts:
        context = [f"with {line}" for line in symbols(lemma, step)]
        context += [f"given {text(formula)}" for formula in (step.given if step else ())]
        yield "; ".join([f"{label} is {verdict}: {text(lemma.goal(step).conclusion)}", *context])


def _excerpt(value: object) -> str:
    return _shortened(json.dumps(value, ensure_ascii=False), LONGEST_QUOTATION)


def _shortened(whole: str, length: int) -> str:
    return whole if len(whole) <= length else whole[:length] + "…"
