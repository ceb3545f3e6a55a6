"""Worker processes that are killed, and replaced, when a task overruns.

`multiprocessing` would run the user's main script again in each worker, and its pools cannot stop one task.
"""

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
from typing import IO, Any, Generic, Self, TypeVar, cast

from verify.engine import worker

STARTUP_SECONDS = 120.0
EXIT_SECONDS = 1.0  # for a worker that has closed its pipe to report how it ended
MOST_DEFAULT_JOBS = 4  # each worker has its own memory, and checks again whatever its results cite
THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")

Value = TypeVar("Value")


def default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MOST_DEFAULT_JOBS)


@dataclass(frozen=True)
class Task:
    context: object  # shared by neighbouring tasks, and sent to a worker only when it changes
    argument: object
    seconds: float


@dataclass(frozen=True)
class Ended(Generic[Value]):
    """What a task yielded before it finished, overran or failed."""

    index: int
    values: tuple[Value, ...]
    seconds: float
    timed_out: bool = False
    failure: str = ""


class _Worker:
    def __init__(self, work: Callable[..., object], inbox: "queue.SimpleQueue[tuple[_Worker, bytes | None]]") -> None:
        environment = os.environ | dict.fromkeys(THREAD_LIMITS, "1")
        # The same modules as here, and the same order in sets of strings in every worker.
        environment |= {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)), "PYTHONHASHSEED": "0"}
        self.process = subprocess.Popen(
            [sys.executable, "-P", *["-O"] * sys.flags.optimize, worker.__file__, work.__module__, work.__name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            start_new_session=True,  # Ctrl-C goes to the parent alone, which then ends the workers
        )
        self.requests = cast(IO[bytes], self.process.stdin)
        self.ready = False
        self.context: object = None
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
        changed_context = [] if task.context is self.context else [task.context]
        with suppress(BrokenPipeError):  # the listener reports the death
            worker.send(self.requests, (changed_context, task.argument, task.seconds))
        self.context, self.index, self.values = task.context, index, []
        self.since = time.monotonic()
        self.deadline = self.since + task.seconds

    def end(self, index: int, *, timed_out: bool = False, failure: str = "") -> Ended[Any]:
        self.index = None
        return Ended(index, tuple(self.values), time.monotonic() - self.since, timed_out, failure)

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
    """Runs `work(context, argument)`, a module's generator function, in at most `size` processes."""

    def __init__(self, work: Callable[[Any, Any], Iterator[Value]], size: int) -> None:
        self._work, self._size = work, size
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

    def _grow(self, wanted: int) -> None:
        while len(self._workers) < min(wanted, self._size):
            self._workers.append(_Worker(self._work, self._inbox))

    def _retire(self, each: _Worker) -> None:
        each.kill()
        self._workers.remove(each)

    def _dispatch(self, waiting: deque[tuple[int, Task]]) -> Iterator[Ended[Value]]:
        for each in self._workers:
            if waiting and each.ready and each.index is None:
                index, task = waiting.popleft()
                try:
                    each.begin(index, task)
                except RecursionError:
                    yield Ended(index, (), 0.0, failure="a formula is nested too deeply")

    def _attend(self, urgent: _Worker, waiting: deque[tuple[int, Task]]) -> Iterator[Ended[Value]]:
        """Handles one message, or the earliest deadline. What was sent in time is read first."""
        try:
            sender, frame = self._inbox.get(timeout=max(0.0, urgent.deadline - time.monotonic()))
        except queue.Empty:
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
            yield sender.end(sender.index)
