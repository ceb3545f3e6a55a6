"""The program that a worker process runs: `python worker.py MODULE:FUNCTION`.

It calls the generator function on each task that arrives on standard input, and sends back what it yields.
It imports only the standard library until it has moved its pipes out of the reach of `print` and `input`.
"""

import faulthandler
import gc
import io
import os
import pickle
import pkgutil
import queue
import sys
import threading
from collections.abc import Iterator
from typing import IO

READY, YIELDED, FINISHED = "ready", "yielded", "finished"

# A worker that is stuck in native code cannot notice that its parent has died, so it ends itself this much late.
ORPHAN_GRACE_SECONDS = 10.0
# Imports and searches make many small objects and few cycles, so frequent collections would be wasted.
OBJECTS_PER_COLLECTION = 100_000


def send(pipe: IO[bytes], pickled: bytes) -> None:
    """Pickled once more, so that a reading thread handles only bytes: building terms is not thread-safe."""
    pipe.write(pickle.dumps(pickled))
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


def _serve(function: str) -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()

    gc.set_threshold(OBJECTS_PER_COLLECTION)
    work = pkgutil.resolve_name(function)
    gc.freeze()
    send(replies, pickle.dumps((READY, None)))
    incoming = io.BytesIO()
    tasks = pickle.Unpickler(incoming)  # one for all, since a task may refer to the objects of earlier ones
    while True:
        incoming.write(inbox.get())
        incoming.seek(0)
        context, argument, seconds = tasks.load()
        incoming.seek(0)
        incoming.truncate()
        faulthandler.dump_traceback_later(seconds + ORPHAN_GRACE_SECONDS, file=nowhere, exit=True)
        for value in work(context, argument):
            send(replies, pickle.dumps((YIELDED, value)))
        faulthandler.cancel_dump_traceback_later()
        send(replies, pickle.dumps((FINISHED, None)))


if __name__ == "__main__":
    try:
        _serve(*sys.argv[1:])
    except BrokenPipeError:
        os._exit(0)  # the parent has gone
