"""Replays a JSON report's results in workers, so that none can outlast its time or cost another."""

import json
import os
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path

from verify.engine.pool import MEMORY_LIMIT, Pool, Task, default_jobs
from verify.evidence import BadEvidence, Finding, Replay, Replayed, StoredReport
from verify.evidence.reading import MAX_BYTES, at

REPLAY_SECONDS = 60.0
LONGEST_REPLAY_SECONDS = 1_000_000.0
MEMORY_PER_BYTE = 100  # of the report, which each worker holds parsed, with the theorems in it


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the results that were finished."""

    def __init__(self, results: tuple[Replayed, ...]) -> None:
        super().__init__()
        self.results = results


def replay(
    report: str | os.PathLike[str] | Mapping[str, object],
    *,
    timeout: float = REPLAY_SECONDS,
    jobs: int | None = None,
) -> Replay:
    """Checks a JSON report's verdicts again, from its path or its parsed document. `timeout` is for each result."""
    if not 0 < timeout <= LONGEST_REPLAY_SECONDS:
        return Replay(problem=f"the timeout must be above 0 and at most {LONGEST_REPLAY_SECONDS:,.0f} seconds")
    if jobs is not None and jobs < 1:
        return Replay(problem="the number of jobs must be at least 1")
    where = "" if isinstance(report, Mapping) else f"{report}: "
    try:
        content = _content(report)
        stored = StoredReport(content)
    except OSError as error:
        return Replay(problem=f"{where}{error.strerror or error}")
    except BadEvidence as error:
        return Replay(problem=f"{where}{error}")
    found: dict[int, Replayed] = {}
    try:
        with Pool(replay_result, jobs or default_jobs(), MEMORY_LIMIT + MEMORY_PER_BYTE * len(content)) as pool:
            for ended in pool.run([Task(content, index, timeout) for index in range(len(stored))]):
                cause = Finding("result", ended.failure or f"stopped at the time-out of {timeout:g} s")
                found[ended.index] = next(iter(ended.values), Replayed(stored.id(ended.index), findings=(cause,)))
    except KeyboardInterrupt:
        raise Interrupted(tuple(found[index] for index in sorted(found))) from None
    return Replay(tuple(found[index] for index in sorted(found)), stored.failures())


def _content(report: str | os.PathLike[str] | Mapping[str, object]) -> bytes:
    if isinstance(report, Mapping):
        with at("it is not JSON"):
            return json.dumps(dict(report)).encode()
    with Path(report).open("rb") as file:
        return file.read(MAX_BYTES + 1)


@lru_cache(maxsize=1)
def _opened(content: bytes) -> StoredReport:
    """A worker keeps the theorems that it has checked."""
    return StoredReport(content)


def replay_result(content: bytes, index: int) -> Iterator[Replayed]:
    yield _opened(content).replay(index)
