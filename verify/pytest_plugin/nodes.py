"""Files and results as pytest's nodes, and verdicts as its outcomes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

from verify.engine.targets import Job
from verify.pytest_plugin.finding import Contents
from verify.report.detail import write_faults
from verify.report.evidence import headline
from verify.report.page import inert, plain_text
from verify.report.summary import notes_on
from verify.results import Problem, Result, Status, Verdict

MARKERS = {"verify": "a result that --verify collected", "erratum": "a result that is expected to be refuted"}


@dataclass(frozen=True)
class Run:
    """What the nodes of one run share."""

    check: Callable[[Job], Result]
    only_refuted_fails: bool


class NotProved(Exception):
    """Its message is the account of the result."""


class Refuted(NotProved):
    """The only failure that an erratum is expected to have."""


class ResultsFile(pytest.File):
    def __init__(self, *, contents: Contents, run: Run, **node: Any) -> None:
        super().__init__(**node)
        self._contents, self._run = contents, run

    def collect(self) -> Iterator[pytest.Item | pytest.Collector]:
        jobs, problems = self._contents.jobs, self._contents.problems
        if problems and self._contents.is_test_module:
            # It may need what only pytest provides. If it is broken there too, pytest says so.
            pytest.skip(f"its lemmas were not collected: {_account(problems)}")
        if problems and self._run.only_refuted_fails and all(each.is_emptiness for each in problems):
            pytest.skip(_account(problems))
        if problems and not jobs:
            raise _collection_error(self, problems)
        if problems:  # a collector that fails has no children, so the errors get one of their own
            yield Errors.from_parent(self, name="(errors)", problems=problems)
        for name, job in jobs.items():
            yield ResultTest.from_parent(self, name=name, job=job, run=self._run)


class Errors(pytest.Collector):
    def __init__(self, *, problems: list[Problem], **node: Any) -> None:
        super().__init__(**node)
        self._problems = problems

    def collect(self) -> list[pytest.Item]:
        raise _collection_error(self, self._problems)


def _account(problems: list[Problem]) -> str:
    return "\n".join(inert(str(each)) for each in problems)


def _collection_error(node: pytest.Collector, problems: list[Problem]) -> Exception:
    node.config.option.continue_on_collection_errors = True  # bad input loses no other result
    return node.CollectError(_account(problems))


class ResultTest(pytest.Item):
    def __init__(self, *, job: Job, run: Run, **node: Any) -> None:
        super().__init__(**node)
        self._job, self._run = job, run
        self.add_marker("verify")
        if job.lemma.erratum:
            self.add_marker("erratum")
            self.add_marker(pytest.mark.xfail(reason="an erratum, which must be refuted", raises=Refuted, strict=True))

    def runtest(self) -> None:
        result = self._run.check(self._job)
        self.add_report_section("call", "verify", "\n".join(map(inert, notes_on(result, result.id))))
        verdicts = {each.verdict for each in result.outcomes}
        if verdicts == {Verdict.PROVED} and not result.internal_error:
            return
        is_open = result.status is not Status.FAILED and not result.internal_error and not result.erratum
        if is_open and self._run.only_refuted_fails:
            pytest.skip(headline(result))
        failure = Refuted if Verdict.REFUTED in verdicts and not result.internal_error else NotProved
        raise failure(f"{headline(result)}\n\n{plain_text(lambda page: write_faults(page, result)).rstrip()}")

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        return str(excinfo.value) if isinstance(excinfo.value, NotProved) else super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        """The line counts from 0, and is the top of the file for a result that another file states."""
        source = self._job.lemma.source
        is_here = source and Path(source.file).resolve() == self.path.resolve()
        return self.path, source.line - 1 if source and is_here else 0, self.name
