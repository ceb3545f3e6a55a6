"""One result in full."""

from verify.report.page import STYLES, Page, counted
from verify.results import Counterexample, Outcome, Problem, Result, Trials, Verdict, place


def write_faults(page: Page, result: Result) -> None:
    """The statement, and each step or claim that is not proved."""
    _statement(page, result)
    for name, outcome in _named(result):
        # Every step of a vacuous result is vacuous, for the same reason.
        if outcome.verdict is not Verdict.PROVED and (outcome is result.claim or outcome.verdict != Verdict.VACUOUS):
            _outcome(page, result, name, outcome)
    _erratum(page, result)
    page.line()


def write_whole(page: Page, result: Result) -> None:
    """The statement, the chain, each certificate in words, and what they rest on."""
    _statement(page, result)
    for name, outcome in _named(result):
        _outcome(page, result, name, outcome)
    _erratum(page, result)
    certificates = [outcome.certificate for outcome in result.outcomes if outcome.certificate]
    if certificates:
        page.line()
        names = {name for each in certificates for name in each.citations}
        if cited := sorted(name for name in names if not name.endswith(f" of {result.id}")):  # not its own steps
            page.line(f"Results used: {', '.join(cited)}", 1)
        page.line(f"Trusted rules: {', '.join(sorted({rule for each in certificates for rule in each.rules}))}", 1)
    page.line()


def _named(result: Result) -> list[tuple[str, Outcome]]:
    return [*((f"step {number}", step) for number, step in enumerate(result.steps, 1)), ("the claim", result.claim)]


def _statement(page: Page, result: Result) -> None:
    page.line(f"{result.id}: {result.title}" if result.title else result.id, style="bold")
    if result.declarations:
        page.line(f"Let {'; '.join(result.declarations)}", 1)
    for hypothesis in result.hypotheses:
        page.line(f"Assume {hypothesis}", 1)
    if result.claim.formula:
        page.line(f"Then {result.claim.formula}", 1)
    for problem in result.unread:
        if problem != result.claim.fault:
            _problem(page, problem, 1, "Not read: ")


def _problem(page: Page, problem: Problem, depth: int, heading: str = "") -> None:
    page.line(f"{heading}{problem}", depth)
    if problem.column:
        page.excerpt(problem.excerpt, problem.column, depth + 1)


def _erratum(page: Page, result: Result) -> None:
    if result.erratum:
        page.line()
        if any(outcome.verdict is Verdict.REFUTED for outcome in result.outcomes):
            page.line("This is a known erratum, so it is meant to be refuted.", 1)
        else:
            page.line("This is marked as an erratum, but nothing in it was refuted.", 1, "red")


def _outcome(page: Page, result: Result, name: str, outcome: Outcome) -> None:
    where = place(result.file, outcome.line, outcome.column)
    page.line()
    page.line(f"{where + ': ' if where else ''}{name} is {outcome.verdict}", 1, STYLES[outcome.verdict])
    for given in outcome.given:
        page.line(f"Given {given}", 2)
    if outcome.fault:
        _problem(page, outcome.fault, 2)
        return
    page.line(outcome.formula, 2, "bold")
    if outcome.conditions and outcome.verdict in (Verdict.PROVED, Verdict.REFUTED):
        page.line(f"Checked where {' and '.join(outcome.conditions)}", 2)
    if outcome.reason:
        page.line(f"Reason: {outcome.reason}", 2, "bold red" if outcome.internal_error else "")
    if outcome.certificate:
        page.line("Certificate:" if outcome.verdict is Verdict.PROVED else "The contradiction:", 2)
        for words in outcome.certificate.words:
            page.line(words, 3)
    for problem in outcome.partial:
        if problem in result.unread:
            page.line(str(problem), 3)
        else:
            _problem(page, problem, 3)
    if outcome.counterexample:
        _counterexample(page, outcome.counterexample, "Counterexample", "every hypothesis")
    elif outcome.instance:
        _counterexample(page, outcome.instance, "Instance", "the hypotheses as understood")
        page.line("If a hypothesis rules this out, add it to the statement. If none does, this is a mistake.", 2)
    elif outcome.trials:
        _trials(page, outcome.trials, with_instance=outcome.verdict is Verdict.UNDECIDED)


def _counterexample(page: Page, counterexample: Counterexample, name: str, meets: str) -> None:
    page.line(f"{name} in dimension {counterexample.dimension}:", 2)
    _values(page, counterexample.values)
    page.line(f"It meets {meets}, and breaks {counterexample.relation}", 2)
    if counterexample.left or counterexample.right:
        page.line(f"left side:  {counterexample.left}", 3)
        page.line(f"right side: {counterexample.right}", 3)


def _trials(page: Page, trials: Trials, *, with_instance: bool) -> None:
    if not trials.admissible:
        cause = trials.note or "no trial met the hypotheses"
        page.line(f"Not tested: {cause} ({counted(trials.run, 'trial')} run)", 2, "yellow")
        return
    parts = [f"{trials.admissible:,} of {counted(trials.run, 'trial')} met the hypotheses"]
    if trials.tightest_ratio is not None:
        parts.append(f"tightest ratio {trials.tightest_ratio:.6g}")
    page.line(f"Tested: {'; '.join(filter(None, [*parts, trials.note]))}", 2)
    if with_instance and trials.tightest:
        page.line("Tightest instance:", 2)
        _values(page, trials.tightest)


def _values(page: Page, values: tuple[tuple[str, str], ...]) -> None:
    for name, value in values:
        page.line(f"{name} = {value}", 3)
