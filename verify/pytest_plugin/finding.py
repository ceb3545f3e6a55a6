"""Which files a run reads, and under which file and name each result is listed."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

import pytest

from verify.engine.options import Options
from verify.engine.piecemeal import plan_each_file
from verify.engine.targets import Job, Plan
from verify.report.page import inert
from verify.results import Problem
from verify.terms import Lemma

DEFINES_TESTS = re.compile(rb"^\s*(?:def\s+test|class\s+Test)", re.MULTILINE)
ROUND_BRACKETS = str.maketrans("[]", "()")


@dataclass(frozen=True)
class Contents:
    jobs: dict[str, Job]  # by the test's name
    problems: list[Problem]
    is_test_module: bool  # pytest imports it too


def real(path: Path) -> Path:
    """As the engine names a file: a document that is a link keeps its own folder."""
    return path.resolve() if path.suffix == ".py" else path.parent.resolve() / path.name


class Finder:
    def __init__(self, session: pytest.Session) -> None:
        self._session, self._config = session, session.config
        self._paths: list[Path] = []
        self._selected: dict[Path, set[str]] = {}  # by node id
        for argument in self._config.args:
            name, _, test = argument.partition("::")
            path = Path(os.path.normpath(self._config.invocation_params.dir / name))
            if test:
                self._selected.setdefault(real(path), set()).add(test)
            else:
                self._paths.append(path)
        self._named = {*map(real, self._paths), *self._selected}
        self._folders = {path.resolve(): path for path in self._paths if path.is_dir()}

    def find(self, options: Options) -> dict[Path, Contents]:
        plans = plan_each_file(self._paths, list(self._selected), options, self._admits)
        owners = _owners({path: plan for path, plan in plans.items() if self._is_wanted_whole(path)})
        found = {}
        for path, plan in plans.items():
            selected = self._selected.get(path, ())
            jobs = {
                name: job for name, job in _named(plan).items() if owners.get(job.lemma) == path or name in selected
            }
            is_test_module, problems = self.is_test_module(path), plan.problems
            if is_test_module:
                problems = [each for each in problems if not each.message.startswith("nothing to check")]
            elif plan.chains and not plan.jobs and path in self._named:
                message = "nothing to check: it has no result, and chains in running text are not tests"
                problems = [*problems, Problem(message, path.name, is_emptiness=True)]
            found[real(path)] = Contents(jobs, problems, is_test_module)
        return found

    def is_test_module(self, path: Path) -> bool:
        if path.suffix != ".py":
            return False
        has_test_name = any(map(path.match, self._config.getini("python_files")))
        return has_test_name or (path in self._named and bool(DEFINES_TESTS.search(_source(path))))

    def _is_wanted_whole(self, path: Path) -> bool:
        return path not in self._selected or any(path.is_relative_to(each) for each in map(real, self._paths))

    def _admits(self, path: Path) -> bool:
        if path.name == "conftest.py" or (path not in self._named and self._is_ignored(path)):
            return False
        return not self.is_test_module(path) or b"Lemma" in _source(path)

    def _is_ignored(self, path: Path) -> bool:
        """By --ignore, norecursedirs and the like. Asked before pytest would, so that such a suite is never run."""
        folder = next((each for each in path.parents if each in self._folders), None)
        if folder is None:
            return False
        place = self._folders[folder]
        for part in path.relative_to(folder).parts:
            hooks, place = self._session.gethookproxy(place), place / part
            if hooks.pytest_ignore_collect(collection_path=place, config=self._config):
                return True
        return False


def _source(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:  # whoever loads it reports the cause
        return b""


def _owners(plans: dict[Path, Plan]) -> dict[Lemma, Path]:
    """A lemma that several suites import is one test: in the file that states it, or else in the first."""
    owners: dict[Lemma, Path] = {}
    for path, plan in plans.items():
        for lemma in plan.jobs:
            if lemma not in owners or (lemma.source and Path(lemma.source.file) == path):
                owners[lemma] = path
    return owners


def _named(plan: Plan) -> dict[str, Job]:
    """By id, less what pytest would take for the syntax of a node id."""
    jobs: dict[str, Job] = {}
    for lemma, job in plan.jobs.items():
        name = re.sub("::+", ":", inert(lemma.id)).translate(ROUND_BRACKETS)
        while name in jobs:
            name += "+"
        jobs[name] = job
    return jobs
