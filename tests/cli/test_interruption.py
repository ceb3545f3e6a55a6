"""Ctrl-C at awkward moments, in a process of its own."""

import subprocess
import sys

PROGRAM = """
import signal, time
from verify.cli.interruption import handle_interruptions

class Finalized:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)

handle_interruptions()
try:
    Finalized()
    for _ in range(3000):
        time.sleep(0.01)
except KeyboardInterrupt:
    signal.raise_signal(signal.SIGINT)
    print("cleared up")
"""


def test_it_is_not_lost_in_a_finalizer_and_a_second_one_lets_the_clearing_up_finish():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, check=False)
    assert (done.stdout, done.stderr) == ("cleared up\n", "")
