"""Makes Ctrl-C dependable: it is never lost, and pressing it twice does not spoil the clearing up."""

import signal
import sys
import threading
import time
from math import inf

CLEARING_SECONDS = 2.0  # to end the workers and write the report
RETRY_SECONDS = 0.02


class _Interruption:
    def __init__(self) -> None:
        self._raised_at = -inf

    def on_signal(self, *_: object) -> None:
        if time.monotonic() - self._raised_at > CLEARING_SECONDS:
            self._raised_at = time.monotonic()
            raise KeyboardInterrupt

    def on_unraisable(self, lost: "sys.UnraisableHookArgs") -> None:
        """Python drops an exception that is raised in a finalizer, such as the one that forgets a term."""
        if lost.exc_type is not KeyboardInterrupt:
            sys.__unraisablehook__(lost)
            return
        retry = threading.Timer(RETRY_SECONDS, self._retry)
        retry.daemon = True
        retry.start()

    def _retry(self) -> None:
        self._raised_at = -inf
        signal.raise_signal(signal.SIGTERM)


def handle_interruptions() -> None:
    """SIGTERM counts too, so that a cancelled CI job still gets its report."""
    interruption = _Interruption()
    sys.unraisablehook = interruption.on_unraisable
    signal.signal(signal.SIGTERM, interruption.on_signal)
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:  # as in a shell's background job
        signal.signal(signal.SIGINT, interruption.on_signal)
