"""Runs measurements in forked processes, so that none warms a cache for another and a crash costs one cell."""

import multiprocessing
import resource
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

T = TypeVar("T")
WALL_SECONDS = 600  # for a process that hangs without using the processor


@dataclass(frozen=True)
class Lost:
    """A measurement whose process gave no result."""

    reason: str


TIMED_OUT = Lost("time-out")


@dataclass
class Stopwatch:
    seconds: float = 0.0


@contextmanager
def timed(limit: float = 0.0) -> Iterator[Stopwatch]:
    """Processor time. At the limit, if there is one, the system kills the process, even inside native code."""
    watch, start = Stopwatch(), _processor_seconds()
    signal.setitimer(signal.ITIMER_PROF, limit)
    try:
        yield watch
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        watch.seconds = _processor_seconds() - start


def _processor_seconds() -> float:
    """While a timer is set, Linux rounds `time.process_time` to ticks of some milliseconds."""
    usage = resource.getrusage(resource.RUSAGE_SELF)
    return usage.ru_utime + usage.ru_stime


def isolated(works: Sequence[Callable[[], T]], jobs: int) -> list[T | Lost]:
    """Each in a new process, so many at a time."""
    context = multiprocessing.get_context("fork")
    waiting, results = list(enumerate(works))[::-1], dict[int, T | Lost]()
    running: dict[Any, tuple[int, BaseProcess]] = {}
    try:
        while waiting or running:
            while waiting and len(running) < jobs:
                (index, work), (receiver, sender) = waiting.pop(), context.Pipe(duplex=False)
                child = context.Process(target=_report, args=(work, sender))
                child.start()
                sender.close()
                running[receiver] = index, child
            for ready in wait(list(running)):
                index, process = running.pop(ready)
                results[index] = _received(ready, process)
    finally:
        for _, process in running.values():
            process.kill()
            process.join()
    return [results[index] for index in range(len(works))]


def _report(work: Callable[[], object], sender: Connection) -> None:
    for number in (signal.SIGALRM, signal.SIGINT):
        signal.signal(number, signal.SIG_DFL)
    signal.alarm(WALL_SECONDS)
    # Our searches stop by this clock. On processor time, a busy machine does not change what they find.
    time.monotonic = time.process_time
    try:
        sender.send(work())
    except Exception as error:
        sender.send(Lost(f"{type(error).__name__}: {error}"))


def _received(receiver: Any, process: BaseProcess) -> Any:
    with receiver:
        try:
            return receiver.recv()
        except EOFError:
            process.join()
            return TIMED_OUT if process.exitcode == -signal.SIGPROF else Lost(f"crashed ({process.exitcode})")
        finally:
            process.join()
