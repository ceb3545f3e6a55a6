"""`verify check --watch`. Polling works alike on every file system, and with every editor's way of saving."""

import os
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from rich.console import Console

from verify.cli.common import run_with_progress
from verify.cli.delivery import Delivery
from verify.engine import Options
from verify.engine.targets import SUFFIXES
from verify.report.page import Page

POLL_SECONDS = 0.3
NEW_FILES = (*SUFFIXES, ".sty")  # those whose appearance may matter

Stamp = tuple[int, ...]  # when it last changed, and what else tells two versions apart


class Watcher:
    """Watches files, whole folders, and the names beside each file, for an include that is still to be written."""

    def __init__(self, named: Collection[str], output: Path | None) -> None:
        paths = {Path(name).absolute() for name in named}
        self._trees = set(filter(os.path.isdir, paths))
        self._files = paths - self._trees
        self._output = output and os.path.realpath(output)
        self.reset()

    def reset(self) -> None:
        """Call it before the files are read."""
        self._since, self._seen = time.time_ns(), self._look()

    def add(self, sources: Collection[str]) -> None:
        """A source that was saved during the run counts as changed, although it was not known before."""
        known = self._look()
        self._files |= {Path(source).absolute() for source in sources}
        for path, stamp in self._look().items():
            if not known.get(path) and (stamp or path not in known):
                self._seen[path] = stamp if not stamp or stamp[0] < self._since else (0,)

    def has_changed(self) -> bool:
        return self._look() != self._seen

    def wait(self) -> None:
        """Until something has changed, and has then been still for a moment."""
        while not self.has_changed():
            time.sleep(POLL_SECONDS)
        while self.has_changed():
            self.reset()
            time.sleep(POLL_SECONDS)

    def _look(self) -> dict[Path, Stamp]:
        folders = {file.parent for file in self._files}
        stamps: dict[Path, Stamp] = {path: () for folder in folders for path in _files_in(folder, deep=False)}
        for path in self._files.union(*(_files_in(tree, deep=True) for tree in self._trees)):
            with suppress(OSError):
                found = path.stat()
                stamps[path] = found.st_ctime_ns, found.st_mtime_ns, found.st_size, found.st_ino
        return {path: stamp for path, stamp in stamps.items() if os.path.realpath(path) != self._output}


def _files_in(folder: Path, *, deep: bool) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        kept = (each for each in folders if each[0] != "." and not Path(parent, each, "pyvenv.cfg").exists())
        folders[:] = kept if deep else []
        yield from (Path(parent, each) for each in files if each[0] != "." and each.lower().endswith(NEW_FILES))


def keep_checking(targets: list[str], named: list[str], options: Options, delivery: Delivery) -> None:
    """Until Ctrl-C. A run that it cuts short leaves the last report as it is."""
    watcher, console = Watcher(named, delivery.output), Console()
    with suppress(KeyboardInterrupt):
        while not (report := run_with_progress(targets, options)).interrupted:
            watcher.add(report.sources)
            console.clear()  # only on a terminal
            delivery.deliver(report)
            Page(console).line(f"Checked at {time.strftime('%X')}. Watching for changes; Ctrl-C stops.", style="dim")
            watcher.wait()
