"""The plugin that `--verify` registers."""

import sys
from collections.abc import Generator
from contextlib import chdir
from pathlib import Path

import pytest

from verify.engine.piecemeal import Checker
from verify.engine.targets import Job
from verify.pytest_plugin.finding import Contents, Finder, real
from verify.pytest_plugin.nodes import MARKERS, ResultsFile, ResultTest, Run
from verify.pytest_plugin.settings import read_settings
from verify.results import Result


class Plugin:
    def __init__(self, config: pytest.Config) -> None:
        settings = read_settings(config)
        self._options, self._checker = settings.options, Checker(settings.options)
        self._run = Run(self._check, settings.only_refuted_fails)
        self._search_path, self._folder = list(sys.path), config.invocation_params.dir
        self._files: dict[Path, Contents] = {}
        config.add_cleanup(self._checker.close)
        for name, meaning in MARKERS.items():
            config.addinivalue_line("markers", f"{name}: {meaning}")

    def _check(self, job: Job) -> Result:
        """As things were at the start: pytest puts test folders on the search path, where they can hide modules."""
        with pytest.MonkeyPatch.context() as patch, chdir(self._folder):
            patch.setattr(sys, "path", list(self._search_path))
            return self._checker.check(job)

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        if isinstance(collector, pytest.Session):
            self._finder = Finder(collector)
            self._files = self._finder.find(self._options)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collect_directory(self, path: Path, parent: pytest.Collector) -> pytest.Dir | None:
        """A package of suites is a plain folder, or pytest would run its `__init__.py` here, with no time limit."""
        folder = path.resolve()
        if not (path / "__init__.py").is_file() or not any(each.is_relative_to(folder) for each in self._files):
            return None
        if any(map(self._finder.is_test_module, folder.rglob("*.py"))):
            return None
        return pytest.Dir.from_parent(parent, path=path)

    @pytest.hookimpl(wrapper=True)
    def pytest_collect_file(
        self, file_path: Path, parent: pytest.Collector
    ) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
        others = yield
        if (contents := self._files.get(real(file_path))) is None:
            return others
        if not contents.is_test_module:  # pytest would import any Python file that is named
            others = [each for each in others if type(each) is not pytest.Module]
        return [*others, ResultsFile.from_parent(parent, path=file_path, contents=contents, run=self._run)]

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        """A skip is placed at the file, not in this plugin."""
        report = yield
        if isinstance(collector, ResultsFile) and isinstance(report.longrepr, tuple):
            report.longrepr = str(collector.path), 1, report.longrepr[2]
        return report

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """A skip is placed at the result, not in this plugin."""
        report = yield
        if isinstance(item, ResultTest) and isinstance(report.longrepr, tuple):
            path, line, _ = item.reportinfo()
            report.longrepr = str(path), line + 1, report.longrepr[2]
        return report

    def pytest_sessionfinish(self) -> None:
        self._checker.close()
