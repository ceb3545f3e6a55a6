"""Worker processes that are killed, and replaced, when a task overruns its time or memory.

`multiprocessing` would run the user's main script again in each worker, and its pools cannot stop one task.
"""

import io
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import IO, Any, Generic, Self, TypeVar, cast

import psutil

from verify.engine import worker

STARTUP_SECONDS = 120.0
EXIT_SECONDS = 1.0  # for a worker that has closed its pipe to report how it ended
MOST_DEFAULT_JOBS = 4  # each worker has its own memory, and checks again whatever its results cite
MEMORY_LIMIT = 1_000_000_000  # bytes of one worker
RETIRING_SHARE = 0.35  # of the limit, between tasks: a worker keeps what it has proved, and a new one starts small
WATCH_SECONDS = 0.1
LOOK_AHEAD = 100  # waiting tasks, for one that repeats no other's work
THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")

Value = TypeVar("Value")


def default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MOST_DEFAULT_JOBS)


@dataclass(frozen=True)
class Task:
    """Its parts must never change: a worker is sent each object once, so what tasks share costs nothing again."""

    context: object
    argument: object
    seconds: float
    after: frozenset[int] = frozenset()  # tasks whose work it would repeat, so others go first while they are open


@dataclass(frozen=True)
class Ended(Generic[Value]):
    """What a task yielded before it finished, overran or failed."""

    index: int
    values: tuple[Value, ...]
    seconds: float
    timed_out: bool = False
    failure: str = ""
    out_of_memory: bool = False  # then `failure` says so


class _Worker:
    def __init__(self, work: str, inbox: "queue.SimpleQueue[tuple[_Worker, bytes | None]]") -> None:
        environment = os.environ | dict.fromkeys(THREAD_LIMITS, "1")
        # The same modules as here, and the same order in sets of strings in every worker.
        environment |= {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)), "PYTHONHASHSEED": "0"}
        self.process = subprocess.Popen(
            [sys.executable, "-P", *["-O"] * sys.flags.optimize, worker.__file__, work],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            start_new_session=True,  # Ctrl-C goes to the parent alone, which then ends the workers
        )
        self.requests = cast(IO[bytes], self.process.stdin)
        self.ready = False
        self._outgoing = io.BytesIO()
        self._pickler = pickle.Pickler(self._outgoing)
        self.index: int | None = None  # of its task
        self.values: list[Any] = []
        self.since = time.monotonic()
        self.deadline = self.since + STARTUP_SECONDS
        threading.Thread(target=self._listen, args=(inbox,), daemon=True).start()

    def _listen(self, inbox: "queue.SimpleQueue[tuple[_Worker, bytes | None]]") -> None:
        with cast(IO[bytes], self.process.stdout) as replies:
            for frame in worker.frames(replies):
                inbox.put((self, frame))
        inbox.put((self, None))

    def begin(self, index: int, task: Task) -> None:
        self._pickler.dump((task.context, task.argument, task.seconds))
        with suppress(BrokenPipeError):  # the listener reports the death
            worker.send(self.requests, self._outgoing.getvalue())
        self._outgoing.seek(0)
        self._outgoing.truncate()
        self.index, self.values = index, []
        self.since = time.monotonic()
        self.deadline = self.since + task.seconds

    def end(self, index: int, *, timed_out: bool = False, failure: str = "", out_of_memory: bool = False) -> Ended[Any]:
        self.index = None
        return Ended(index, tuple(self.values), time.monotonic() - self.since, timed_out, failure, out_of_memory)

    def memory(self) -> int:
        with suppress(psutil.Error):
            return int(psutil.Process(self.process.pid).memory_info().rss)
        return 0

    def cause_of_death(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(EXIT_SECONDS)
        code = self.process.returncode
        if code is not None and code < 0:
            return f"the worker process was ended by signal {-code} ({signal.strsignal(-code)})"
        return f"the worker process ended with status {code}"

    def kill(self) -> None:
        if sys.platform != "win32" and self.process.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)  # with whatever a suite has started
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            self.requests.close()


class Pool(Generic[Value]):
    """Runs `work(context, argument)` in at most `size` processes.

    That is a module's generator function, or its `module:name`, which spares this process the import.
    """

    def __init__(
        self, work: Callable[[Any, Any], Iterator[Value]] | str, size: int, memory_limit: int | None = MEMORY_LIMIT
    ) -> None:
        self._work = work if isinstance(work, str) else f"{work.__module__}:{work.__name__}"
        self._size, self._memory_limit = size, memory_limit
        self._next_watch = 0.0
        self._workers: list[_Worker] = []
        self._inbox: queue.SimpleQueue[tuple[_Worker, bytes | None]] = queue.SimpleQueue()

    def __enter__(self) -> Self:
        """One worker starts at once, so that its imports overlap with the caller's preparations."""
        self._grow(1)
        return self

    def __exit__(self, *exception: object) -> None:
        for each in list(self._workers):
            self._retire(each)

    def run(self, tasks: Sequence[Task]) -> Iterator[Ended[Value]]:
        """Each task once, in the order in which they end."""
        waiting = deque(enumerate(tasks))
        while unfinished := len(waiting) + sum(each.index is not None for each in self._workers):
            self._grow(unfinished)
            yield from self._dispatch(waiting)
            if watched := [each for each in self._workers if each.index is not None or not each.ready]:
                yield from self._attend(min(watched, key=lambda each: each.deadline), waiting)
            yield from self._watch_memory()

    def _grow(self, wanted: int) -> None:
        while len(self._workers) < min(wanted, self._size):
            self._workers.append(_Worker(self._work, self._inbox))

    def _retire(self, each: _Worker) -> None:
        each.kill()
        self._workers.remove(each)

    def _dispatch(self, waiting: deque[tuple[int, Task]]) -> Iterator[Ended[Value]]:
        for each in list(self._workers):
            if waiting and each.ready and each.index is None:
                index, task = self._take(waiting)
                try:
                    each.begin(index, task)
                except RecursionError:
                    self._retire(each)  # its pickler takes what it began for sent
                    yield Ended(index, (), 0.0, failure="a formula is nested too deeply")

    def _take(self, waiting: deque[tuple[int, Task]]) -> tuple[int, Task]:
        unfinished = {each.index for each in self._workers}
        for position, (index, task) in enumerate(islice(waiting, LOOK_AHEAD)):
            if task.after.isdisjoint(unfinished):
                del waiting[position]
                return index, task
            unfinished.add(index)
        return waiting.popleft()

    def _attend(self, urgent: _Worker, waiting: deque[tuple[int, Task]]) -> Iterator[Ended[Value]]:
        """Handles one message, or the earliest deadline. What was sent in time is read first."""
        try:
            sender, frame = self._inbox.get(timeout=min(WATCH_SECONDS, max(0.0, urgent.deadline - time.monotonic())))
        except queue.Empty:
            if time.monotonic() < urgent.deadline:
                return
            self._retire(urgent)
            if urgent.index is not None:
                yield urgent.end(urgent.index, timed_out=True)
            elif waiting:
                yield urgent.end(waiting.popleft()[0], failure="the worker process did not start in time")
            return
        if sender not in self._workers:
            return
        if frame is None:
            cause = sender.cause_of_death()
            self._retire(sender)
            if sender.index is not None:
                yield sender.end(sender.index, failure=cause)
            elif waiting and not sender.ready:  # costs a task, or a broken installation would start workers for ever
                yield sender.end(waiting.popleft()[0], failure=f"{cause} while starting")
            return
        kind, value = pickle.loads(frame)
        if kind == worker.READY:
            sender.ready = True
        elif kind == worker.YIELDED:
            sender.values.append(value)
        elif sender.index is not None:
            if self._memory_limit and sender.memory() > RETIRING_SHARE * self._memory_limit:
                self._retire(sender)
            yield sender.end(sender.index)

    def _watch_memory(self) -> Iterator[Ended[Value]]:
        if self._memory_limit is None or time.monotonic() < self._next_watch:
            return
        self._next_watch = time.monotonic() + WATCH_SECONDS
        for each in list(self._workers):
            if each.index is not None and each.memory() > self._memory_limit:
                self._retire(each)
                cause = f"stopped at the memory limit of {self._memory_limit // 10**6:,} MB"
                yield each.end(each.index, failure=cause, out_of_memory=True)
