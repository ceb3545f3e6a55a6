"""What is said about a verdict, in the words that every format shares."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from verify.report.page import counted, inert
from verify.results import Counterexample, Outcome, Problem, Result, Trials, Verdict
from verify.results.instances import Plot


@dataclass(frozen=True)
class Remark:
    """A sentence that may end in a formula, and what is set out below it."""

    words: str
    formula: str = ""
    style: str = ""  # on a terminal
    certificate: tuple[str, ...] = ()
    values: tuple[tuple[str, str], ...] = ()
    sides: tuple[str, str] | None = None
    ratio_counts: tuple[int, ...] = ()  # for a format that can plot them
    holds: tuple[tuple[str, str], ...] = ()  # each hypothesis, and why it is true
    plot: Plot | None = None
    script: str = ""


def told(result: Result) -> list[tuple[str, Outcome]]:
    """`result.named`, with a counterexample that a part shares with the claim told once."""
    *inner, (called, claim) = result.named or [("", result.claim)]
    for name, part in inner[len(result.steps) :]:
        if claim.counterexample and part.counterexample == claim.counterexample:
            return [*inner, (called, replace(claim, counterexample=None, trials=None, reason=f"{name} is refuted"))]
    return result.named


def faults(result: Result) -> list[tuple[str, Outcome]]:
    """What is not proved. Every step of a vacuous result is vacuous for the same reason, so only its claim is given."""
    return [
        (name, outcome)
        for name, outcome in told(result)
        if outcome.verdict is not Verdict.PROVED and (outcome is result.claim or outcome.verdict != Verdict.VACUOUS)
    ]


def headline(result: Result) -> str:
    """Its faults in one line."""
    causes = [f"{name} is {outcome.verdict}" for name, outcome in faults(result)]
    if fate := erratum(result):
        causes.append(fate.words)
    return inert("; ".join(causes))


def title(id: str, words: str) -> str:
    return f"{id}: {words}" if words else id


def statement(result: Result) -> list[Remark]:
    return [
        *([Remark("Let", "; ".join(result.declarations))] if result.declarations else []),
        *(Remark("Assume", hypothesis) for hypothesis in result.hypotheses),
        *([Remark("Then", result.claim.formula)] if result.claim.formula and not result.is_chain else []),
    ]


def unread(result: Result) -> list[Problem]:
    return [problem for problem in result.unread if problem != result.claim.fault]


def definitions(result: Result) -> list[Remark]:
    """Authors define these properties in several ways, so an accusation says which was used."""
    if result.definitions and any(outcome.counterexample or outcome.instance for outcome in result.outcomes):
        return [Remark("Definitions used:", holds=result.definitions)]
    return []


def erratum(result: Result) -> Remark | None:
    if not result.erratum:
        return None
    if any(outcome.verdict is Verdict.REFUTED for outcome in result.outcomes):
        return Remark("This is a known erratum, so it is meant to be refuted.")
    return Remark("This is marked as an erratum, but nothing in it was refuted.", style="red")


def cited(result: Result) -> list[str]:
    """The results and rules that its certificates cite, without its own steps."""
    names = {name for outcome in result.outcomes if outcome.certificate for name in outcome.certificate.citations}
    return sorted(name for name in names if not name.endswith(f" of {result.id}"))


def trusted(result: Result) -> list[str]:
    return sorted({rule for outcome in result.outcomes if outcome.certificate for rule in outcome.certificate.rules})


def evidence(outcome: Outcome, *, with_reasons: bool = True) -> Iterator[Remark | Problem]:
    if outcome.fault:
        yield outcome.fault
        return
    if outcome.conditions and outcome.verdict in (Verdict.PROVED, Verdict.REFUTED):
        yield Remark("Checked where", " and ".join(outcome.conditions))
    if outcome.reason:
        yield Remark(f"Reason: {outcome.reason}", style="bold red" if outcome.internal_error else "")
    if outcome.certificate:
        heading = "Certificate:" if outcome.verdict is Verdict.PROVED else "The contradiction:"
        yield Remark(heading, certificate=outcome.certificate.words)
    quoted = set()
    for problem in outcome.partial:  # a line with several doubts is quoted once
        yield replace(problem, excerpt="") if (problem.file, problem.line) in quoted else problem
        quoted.add((problem.file, problem.line))
    if outcome.counterexample:
        yield from _counterexample(outcome.counterexample, "Counterexample", "every hypothesis", with_reasons)
    elif outcome.instance:
        yield from _counterexample(outcome.instance, "Instance", "the hypotheses as understood", with_reasons)
        yield Remark("If a hypothesis rules this out, add it to the statement. If none does, this is a mistake.")
    elif outcome.trials:
        yield from _trials(outcome.trials, with_instance=outcome.verdict is Verdict.UNDECIDED)


def _counterexample(found: Counterexample, name: str, meets: str, with_reasons: bool) -> Iterator[Remark]:
    yield Remark(f"{name} in dimension {found.dimension}:", values=found.values)
    if found.nonpositive:
        names = " and ".join(found.nonpositive)
        warning = f"The hypotheses bound {names} only from above, and no such instance was found with {names} positive."
        yield Remark(warning, style="yellow")
        yield Remark("For a step size, the missing hypothesis is", missing_signs(found), style="yellow")
    sides = (found.left, found.right) if found.left or found.right else None
    if with_reasons and found.holds:
        yield Remark(f"It meets {meets}:", holds=found.holds)
        yield Remark("It breaks", found.relation, sides=sides, plot=found.plot, script=found.script)
    else:
        yield Remark(f"It meets {meets}, and breaks", found.relation, sides=sides, plot=found.plot, script=found.script)


def missing_signs(found: Counterexample) -> str:
    return " and ".join(f"{name} > 0" for name in found.nonpositive)


def _trials(trials: Trials, *, with_instance: bool) -> Iterator[Remark]:
    if not trials.admissible:
        cause = trials.note or "no trial met the hypotheses"
        yield Remark(f"Not tested: {cause} ({counted(trials.run, 'trial')} run)", style="yellow")
        return
    parts = [f"{trials.admissible:,} of {counted(trials.run, 'trial')} met the hypotheses"]
    if trials.tightest_ratio is not None:
        parts.append(f"tightest ratio {trials.tightest_ratio:.6g}")
    yield Remark(f"Tested: {'; '.join(filter(None, [*parts, trials.note]))}", ratio_counts=trials.ratio_counts)
    if with_instance and trials.tightest:
        yield Remark("Tightest instance:", values=trials.tightest)
