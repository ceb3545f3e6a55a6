"""The limits on reading time. They stop whatever the limits on size do not, even within a regular expression.

A signal does that, so they apply only on the main thread, and not on Windows.
"""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from verify.reader.tokens import Refused, Token, Unread

# Seconds of processor time, so that a busy machine reads what an idle one does.
LAYOUT_SECONDS = 30.0  # to find a document's results and their context
RESULT_SECONDS = 10.0  # to read one of them
DOCUMENT_SECONDS = 120.0  # to read them all
_AGAIN_SECONDS = 0.5  # in case the exception is raised in a finalizer, which drops it


class _OutOfTime(Exception):
    pass


def _interrupt(*_: object) -> None:
    raise _OutOfTime


@contextmanager
def _limited(seconds: float) -> Iterator[None]:
    """Uses do not nest."""
    if seconds <= 0:
        raise _OutOfTime
    is_main = threading.current_thread() is threading.main_thread()
    if not (is_main and hasattr(signal, "setitimer")) or signal.getsignal(signal.SIGVTALRM) != signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGVTALRM, _interrupt)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds, _AGAIN_SECONDS)
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, signal.SIG_DFL)


@contextmanager
def for_document() -> Iterator[None]:
    """Raises `Refused`."""
    try:
        with _limited(LAYOUT_SECONDS):
            yield
    except _OutOfTime:
        raise Refused(f"its results were not found within the limit of {LAYOUT_SECONDS:g} s") from None
    except RecursionError:
        raise Refused("its running text is nested too deeply") from None


@contextmanager
def for_result(start: Token, deadline: float) -> Iterator[None]:
    """Raises `Unread`. The deadline is the document's."""
    left = deadline - time.process_time()
    try:
        with _limited(min(left, RESULT_SECONDS)):
            yield
    except _OutOfTime:
        whole, limit = ("document", DOCUMENT_SECONDS) if left < RESULT_SECONDS else ("result", RESULT_SECONDS)
        raise Unread(f"this {whole} takes more than the limit of {limit:g} s to read", start) from None
    except RecursionError:
        raise Unread("this result is nested too deeply", start) from None
