"""A run in pieces, for a caller that lists the results of each file and then asks for them one at a time."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from verify.engine.cache import opened_cache
from verify.engine.options import Options
from verify.engine.outline import Message
from verify.engine.places import shown_path
from verify.engine.pool import Pool
from verify.engine.scheduling import JUDGE, judged, limits_of
from verify.engine.targets import (
    Job,
    NamedFile,
    Plan,
    load_suites,
    plan_document,
    plan_suite,
    read_documents,
    requests_in,
)
from verify.results import Result


def plan_each_file(
    paths: Sequence[Path], singled_out: Sequence[Path], options: Options, admits: Callable[[Path], bool]
) -> dict[Path, Plan]:
    """What `check` finds in these files and folders, file by file. A file that is not admitted is not read or run.

    An included chapter has an empty plan, unless it is singled out: then it is read alone too, as for `FILE:ID`.
    """

    def files(among: Sequence[Path]) -> list[NamedFile]:
        return [
            each for path in among for each in requests_in(path) if isinstance(each, NamedFile) and admits(each.path)
        ]

    together, alone = files(paths), files(singled_out)
    requests = [*together, *alone]
    suites = load_suites(list(dict.fromkeys(each.path for each in requests if not each.is_document)), options)
    documents = read_documents([each for each in together if each.is_document], options)
    for each in alone:
        if each.is_document and each not in documents:
            documents |= read_documents([each], options)

    plans = {each.path: Plan() for each in requests}
    readable = [each for each in requests if each in documents or not each.is_document]
    named_last = sorted(readable, key=lambda each: each.folder is None)
    for path, request in {each.path: each for each in named_last}.items():
        plan = plans[path]
        if request.is_document:
            plan_document(plan, request, documents[request])
        else:
            plan_suite(plan, request, suites[path])
        plan.problems = list(dict.fromkeys(replace(each, file=shown_path(each.file)) for each in plan.problems))
    return plans


class Checker:
    """Keeps one worker, and so what it has proved, from the first `check` until `close`."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._resources = ExitStack()
        self._pool: Pool[Message] | None = None

    def check(self, job: Job) -> Result:
        try:
            pool = self._pool or self._start()
            [(_, result)] = judged(pool, [(job, limits_of(job, self._options))])
        except BaseException:
            self.close()  # or the answer to the abandoned task would be taken for the next one's
            raise
        return result

    def close(self) -> None:
        self._pool = None
        self._resources.close()

    def _start(self) -> Pool[Message]:
        self._options = replace(self._options, cache=self._resources.enter_context(opened_cache(lasting=True)))
        self._pool = self._resources.enter_context(Pool[Message](JUDGE, 1))
        return self._pool
