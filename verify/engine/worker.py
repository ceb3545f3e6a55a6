"""The program that a worker process runs: `python worker.py MODULE FUNCTION`.

It calls the generator function on each task that arrives on standard input, and sends back what it yields.
It imports only the standard library until it has moved its pipes out of the reach of `print` and `input`.
"""

import faulthandler
import importlib
import os
import pickle
import queue
import sys
import threading
from collections.abc import Iterator
from typing import IO

READY, YIELDED, FINISHED = "ready", "yielded", "finished"

# A worker that is stuck in native code cannot notice that its parent has died, so it ends itself this much late.
ORPHAN_GRACE_SECONDS = 10.0


def send(pipe: IO[bytes], message: object) -> None:
    """Pickled twice, so that a reading thread handles only bytes: building terms is not thread-safe."""
    pipe.write(pickle.dumps(pickle.dumps(message)))
    pipe.flush()


def frames(pipe: IO[bytes]) -> Iterator[bytes]:
    """The pickled messages, until the other end is gone."""
    try:
        while True:
            yield pickle.load(pipe)
    except (EOFError, OSError, pickle.UnpicklingError):
        return


def _listen(pipe: IO[bytes], inbox: queue.SimpleQueue[bytes]) -> None:
    for frame in frames(pipe):
        inbox.put(frame)
    os._exit(0)  # the parent has gone


def _serve(module: str, function: str) -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()

    work = getattr(importlib.import_module(module), function)
    send(replies, (READY, None))
    context = None
    while True:
        changed_context, argument, seconds = pickle.loads(inbox.get())
        if changed_context:
            [context] = changed_context
        faulthandler.dump_traceback_later(seconds + ORPHAN_GRACE_SECONDS, file=nowhere, exit=True)
        for value in work(context, argument):
            send(replies, (YIELDED, value))
        faulthandler.cancel_dump_traceback_later()
        send(replies, (FINISHED, None))


if __name__ == "__main__":
    try:
        _serve(*sys.argv[1:])
    except BrokenPipeError:
        os._exit(0)  # the parent has gone
