"""Where a run's report goes, and in which form."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from rich.console import Console

from verify.cli.common import INTERRUPTED_STATUS, cannot_write, write_errors
from verify.report.as_github import to_github
from verify.report.as_html import to_html
from verify.report.as_junit import to_junit
from verify.report.as_markdown import TITLE, to_markdown
from verify.report.as_scripts import to_scripts
from verify.report.destination import require_writable, write_atomically
from verify.report.page import Page, inert, plain_text
from verify.report.summary import errors, write_summary
from verify.results import Problem, Report, Result, Status


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    HTML = "html"
    MARKDOWN = "markdown"
    JUNIT = "junit"
    GITHUB = "github"


FORMAT_OF_SUFFIX = {
    ".json": Format.JSON,
    ".html": Format.HTML,
    ".htm": Format.HTML,
    ".md": Format.MARKDOWN,
    ".markdown": Format.MARKDOWN,
    ".xml": Format.JUNIT,
}


@dataclass(frozen=True)
class Delivery:
    form: Format
    output: Path | None
    scripts: Path | None
    lenient: bool  # only a refutation fails the run
    brief: bool
    every: bool

    def deliver(self, report: Report) -> int:
        """Writes the files, prints the report or its summary, and gives the exit status."""
        status = INTERRUPTED_STATUS if report.interrupted else report.status(only_refuted_fails=self.lenient)
        saved = [
            not self.output or _save(self.output, self._render(report, status), report),
            not self.scripts or _save_scripts(self.scripts, report),
        ]
        if not all(saved) and status in (Status.SUCCESS, Status.UNDECIDED):
            status = Status.BAD_INPUT
        if self.output or self.form is Format.TEXT:
            write_summary(Page(Console()), report, brief=self.brief, every=self.every)
        else:
            sys.stdout.buffer.write(self._render(report, status))
        # The annotations hold the errors, escaped. The runner would obey a command on standard error too.
        if self.output or self.form is not Format.GITHUB:
            write_errors(report, only_refuted_fails=self.lenient)
        return status

    def _render(self, report: Report, status: int) -> bytes:
        match self.form:
            case Format.TEXT:
                text = plain_text(lambda page: write_summary(page, report, brief=self.brief, every=self.every))
                text += "".join(f"error: {inert(error)}\n" for error in errors(report))
            case Format.JSON:
                from verify.report.as_json import to_json  # which loads the kernel, for the evidence's format

                text = to_json(report, exit_status=status) + "\n"
            case Format.HTML:
                text = to_html(report, dict(report.settings), every=self.every)
            case Format.MARKDOWN:
                text = to_markdown(report, brief=self.brief, every=self.every)
            case Format.JUNIT:
                text = to_junit(report, only_refuted_fails=self.lenient)
            case Format.GITHUB:
                text = to_github(report, only_refuted_fails=self.lenient)
        return text.encode(errors="backslashreplace")


def _inputs(report: Report) -> Iterable[str]:
    """A Markdown report that lies in a checked folder is read like any other file, but is no one's work."""
    placed: tuple[Result | Problem, ...] = (*report.results, *report.chains, *report.problems, *report.unchecked)
    yield from filter(None, {each.file for each in placed})
    yield from (source for source in report.sources if not _is_earlier_report(Path(source)))


def _is_earlier_report(path: Path) -> bool:
    opening = f"{TITLE}\n\n**".encode()
    with suppress(OSError), path.open("rb") as file:
        return path.suffix.lower() == ".md" and file.read(len(opening)) == opening
    return False


def _save(path: Path, document: bytes, report: Report) -> bool:
    try:
        require_writable(path, _inputs(report))  # only now are includes and the files under a folder known
        write_atomically(path, document)
    except OSError as error:
        cannot_write(path, error)
        return False
    return True


def _save_scripts(folder: Path, report: Report) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cannot_write(folder, error)
        return False
    saved = [_save(folder / name, source.encode(), report) for name, source in to_scripts(report).items()]
    return all(saved)
