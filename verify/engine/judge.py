"""Decides one lemma's steps and claim within a time budget. It runs in a worker."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from math import inf

from verify import refuter, results
from verify.engine import signs
from verify.engine.cases import Case
from verify.engine.certificates import Certificates
from verify.engine.instances import shown
from verify.engine.journal import Journal, Tested, Unproved
from verify.engine.options import Options
from verify.engine.outline import Abandoned, Message, Replayed, Update, outline
from verify.engine.suites import one_line
from verify.engine.summaries import certificate_of, summary_of
from verify.evidence import counterexample_record, statement_record, symbols, theorem_records
from verify.kernel import Theorem
from verify.printing import text
from verify.prover import Prover
from verify.refuter.harness import Trials
from verify.results import Result, Verdict
from verify.terms import Branch, Goal, Lemma
from verify.terms.build import FALSE

# Each phase may spend this part of the time that is left, shared equally among the goals that need it.
QUICK_SHARE = 0.4
CONTRADICTION_SHARE = 0.3
THOROUGH_SHARE = 0.5
HUNT_SHARE = 0.4
RETRY_SHARE = 1.0
LONGEST_HUNT = 0.1  # of the time-out, for one goal: a hunt for a true statement uses all that it is given
USABLE_TIME = 0.9  # of the time-out: the rest is for searches that overrun, before the worker is killed
QUICK_SECONDS = 2.5
LEAST_QUICK_SECONDS = 0.5  # most goals need far less than their share, so one among very many may take more
SHORT_HUNT_SECONDS = 2.0
EMPTINESS_SECONDS = 0.5  # for a step that no trial reached, when its lemma has instances
CROSS_CHECK_SECONDS = 0.15  # for the prover on a refuted goal, where any proof would expose a fault

_UNTESTABLE = (
    "its assumptions contradict each other, as in a proof by contradiction or an empty case, so no instance tests it"
)


class InternalError(Exception):
    """The checker's parts disagree."""


_PROVER = Prover(())  # one for each worker, so that the library is proved once


def judge(context: tuple[tuple[Lemma, ...], Options], position: int) -> Iterator[Message]:
    """The lemma in words, then each goal's outcome whenever it changes."""
    known, options = context
    try:
        result = outline(known[position])
        yield (result := _with_statement(result, known[position]) if options.evidence else result)
        certificates = Certificates(options.cache) if options.cache else None
        journal = Journal(known, position, options)
        prover = _PROVER.with_known(known, seconds=USABLE_TIME * options.timeout, exchange=certificates)
        yield from _Judge(prover, journal, known[position], result, options).updates()
        if certificates and not certificates.has_grown and not journal.has_searched:
            yield Replayed()
    except Exception as error:
        yield Abandoned(one_line(error))


def _with_statement(result: Result, lemma: Lemma) -> Result:
    steps = tuple(
        replace(result.steps[index], step=index, symbols=symbols(lemma, step)) for index, step in enumerate(lemma.steps)
    )
    claim = replace(result.claim, symbols=symbols(lemma, None))
    return replace(result, claim=claim, steps=steps, statement=statement_record(lemma))


class _Judge:
    def __init__(self, prover: Prover, journal: Journal, lemma: Lemma, result: Result, options: Options) -> None:
        self.prover, self.journal, self.lemma, self.options = prover, journal, lemma, options
        self.deadline = journal.now() + USABLE_TIME * options.timeout
        self.cases = [Case(index, lemma.goal(step), result.steps[index]) for index, step in enumerate(lemma.steps)]
        self.cases.append(Case(None, lemma.goal(), result.claim))

    def updates(self) -> Iterator[Update]:
        yield from self._phase(self._first_look, QUICK_SHARE, lambda case: True, even_if_late=True)
        if not any(case.has_instance for case in self.cases):
            yield from self._vacuity()
        yield from self._phase(self._emptiness, CONTRADICTION_SHARE, lambda case: case.awaits_contradiction)
        yield from self._phase(self._hunt_briefly, HUNT_SHARE, lambda case: case.is_open)
        yield from self._phase(self._prove_thoroughly, THOROUGH_SHARE, lambda case: case.is_open)
        yield from self._phase(self._hunt, HUNT_SHARE, lambda case: case.is_open and self.options.may_refute)
        yield from self._phase(self._prove_thoroughly, RETRY_SHARE, self._deserves_retry)

    def _phase(
        self,
        attempt: Callable[[Case, float], None],
        share: float,
        wanted: Callable[[Case], bool],
        *,
        even_if_late: bool = False,
    ) -> Iterator[Update]:
        """Time that one goal does not use goes to those after it."""
        end = self.journal.now() + share * self._left()
        sharing = sum(map(wanted, self.cases))
        for case in self.cases:
            if wanted(case) and (even_if_late or self._left() > 0):
                # A goal that overran must not leave the next ones with nothing.
                seconds = max(end - self.journal.now(), share * self._left() / 2) / max(sharing, 1)
                sharing -= 1
                try:
                    attempt(case, seconds)
                except MemoryError:
                    case.failure = "the search ran out of memory"
                except Exception as error:
                    case.errors.append(str(error) if isinstance(error, InternalError) else one_line(error))
                    case.awaits_contradiction = False
                yield Update(case.step, case.outcome())
        self.journal.save()

    def _left(self) -> float:
        return max(0.0, self.deadline - self.journal.now())

    def _first_look(self, case: Case, seconds: float) -> None:
        self._test(case, "trials", inf, partial(refuter.run_trials, case.goal, self.options.settings))
        # Under "suppose not", trials can meet the assumptions within rounding, though nothing meets them exactly.
        is_denial = any(branch.kind == "contradiction" and branch.assumed for branch in self._branches(case))
        case.awaits_contradiction = not case.has_instance or (is_denial and case.counterexample is None)
        if case.counterexample is None:
            case.conditions = tuple(map(text, self.prover.open_conditions(self.lemma, case.step)))
        seconds = max(seconds, min(LEAST_QUICK_SECONDS, self._left()))
        self._prove(case, min(seconds, CROSS_CHECK_SECONDS if case.counterexample else QUICK_SECONDS), thorough=False)

    def _vacuity(self) -> Iterator[Update]:
        seconds = CONTRADICTION_SHARE * self._left()
        search = partial(self.prover.contradiction, self.lemma, None, hypotheses_only=True, seconds=seconds)
        found = self.journal.proved("vacuity", seconds, search)
        if isinstance(found, Theorem):
            _demand(found.goal == Goal(self.lemma.goal().hypotheses, FALSE), "contradiction")
            for case in self.cases:
                case.emptiness = Verdict.VACUOUS, "the hypotheses contradict each other"
                case.contradiction, case.awaits_contradiction = certificate_of(found), False
                self._keep(case, Verdict.VACUOUS, found)
                yield Update(case.step, case.outcome())

    def _emptiness(self, case: Case, seconds: float) -> None:
        """A relation that nothing satisfies the conditions of has a proof, which says nothing."""
        if any(other.has_instance for other in self.cases):
            seconds = min(seconds, EMPTINESS_SECONDS)
        search = partial(self.prover.contradiction, self.lemma, case.step, seconds=seconds)
        found = self.journal.proved(f"emptiness of {case.step}", seconds, search)
        case.awaits_contradiction = False
        if isinstance(found, Theorem):
            premises = found.goal.hypotheses[: len(case.goal.hypotheses)]  # the relation's conditions follow them
            _demand(premises == case.goal.hypotheses and found.goal.conclusion is FALSE, "contradiction")
            if not case.conditions and any(branch.assumed for branch in self._branches(case)):
                case.remark = _UNTESTABLE
                if case.trials:  # any that met the assumptions did so only within rounding
                    case.trials = replace(case.trials, admissible=0, tightest_ratio=None, ratio_counts=())
                return
            causes = []
            if case.conditions:
                causes.append(f"it is never defined: the hypotheses rule out {' and '.join(case.conditions)}")
            if case.outline.given:
                causes.append("its own assumptions contradict the hypotheses")
            case.emptiness = Verdict.UNDECIDED, ", or ".join(causes) or "it is never defined under the hypotheses"
            case.contradiction = certificate_of(found)

    def _branches(self, case: Case) -> tuple[Branch, ...]:
        return () if case.step is None else self.lemma.steps[case.step].under

    def _prove_thoroughly(self, case: Case, seconds: float) -> None:
        self._prove(case, seconds, thorough=True)

    def _prove(self, case: Case, seconds: float, *, thorough: bool) -> None:
        search = partial(self.prover.prove, self.lemma, case.step, thorough=thorough, seconds=seconds)
        case.proofs_before = self._proofs_before(case)
        name = f"{'thorough' if thorough else 'quick'} proof of {case.step}, from {case.proofs_before} steps"
        found = self.journal.proved(name, seconds, search, is_false=case.counterexample is not None)
        if isinstance(found, Unproved):
            case.failure, case.cut_short = found.reason, found.cut_short
        else:
            _demand(isinstance(found, Theorem) and found.goal == case.goal, "theorem")
            case.proof = certificate_of(found)
            self._keep(case, Verdict.PROVED, found)

    def _keep(self, case: Case, verdict: Verdict, theorem: Theorem) -> None:
        if self.options.evidence:
            case.records[verdict] = theorem_records(theorem)

    def _proofs_before(self, case: Case) -> int:
        return sum(earlier.proof is not None for earlier in self.cases[: case.step])

    def _deserves_retry(self, case: Case) -> bool:
        return case.is_open and (case.cut_short or self._proofs_before(case) > case.proofs_before)

    def _hunt_briefly(self, case: Case, seconds: float) -> None:
        """Failing is the prover's slow case, so a false goal should not reach it."""
        self._hunt(case, min(seconds, SHORT_HUNT_SECONDS))

    def _hunt(self, case: Case, seconds: float) -> None:
        seconds = min(seconds, LONGEST_HUNT * self.options.timeout)
        self._test(case, "hunt", seconds, partial(refuter.hunt, case.goal, self.options.settings, seconds))

    def _test(self, case: Case, name: str, seconds: float, search: Callable[[], Trials]) -> None:
        tested = self.journal.tested(f"{name} on {case.step}", case.goal, seconds, lambda: self._tested(case, search()))
        if (found := tested.counterexample) is not None:
            case.counterexample = replace(shown(found), nonpositive=tested.nonpositive)
            if self.options.evidence:
                case.records[Verdict.REFUTED] = (counterexample_record(found),)
        case.trials = _combined(case.trials, tested.trials)

    def _tested(self, case: Case, trials: Trials) -> Tested:
        if (found := trials.counterexample) is None:
            return Tested(summary_of(trials))
        _demand(found.goal == case.goal, "counterexample")
        seconds = self._left() / 4 if self.options.may_refute else 0.0
        return Tested(summary_of(trials), *signs.prefer_positive(found, self.options.settings, seconds))


def _demand(is_about_the_goal: bool, evidence: str) -> None:
    if not is_about_the_goal:
        raise InternalError(f"the {evidence} that was found is about another statement")


def _combined(earlier: results.Trials | None, trials: results.Trials) -> results.Trials:
    if earlier is None:
        return trials
    tighter = max(earlier, trials, key=lambda each: (each.tightest_ratio is not None, each.tightest_ratio or 0.0))
    run, admissible = earlier.run + trials.run, earlier.admissible + trials.admissible
    counts = tuple(map(sum, zip_longest(earlier.ratio_counts, trials.ratio_counts, fillvalue=0)))
    return replace(tighter, run=run, admissible=admissible, note=trials.note, ratio_counts=counts)
