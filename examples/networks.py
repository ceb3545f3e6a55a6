"""Two tanh networks: one meets Theorem 20, and the other is told why it does not.

`python examples/networks.py` prints both analyses. Give it a file name, such as descent.png, for a plot of the first.
"""

import sys

import numpy as np

from verify.model import Analysis, analyse, network, plot

INPUTS = [[1, 0], [0, 1], [-1, 0], [0, -1]]
TARGETS = [0.5, -0.5, 0.5, -0.5]  # no affine function fits these


def wide() -> Analysis:
    """16 hidden units, in pairs that cancel, so that the output starts at 0.

    The output is scaled up, so that the weights need to move only a little: the regime that the theorem describes.
    """
    rows = np.array([[1, 0], [0, 1], [1, 0], [0, 1], [1, 1], [1, -1], [1, 1], [1, -1]])
    biases = np.array([1, 1, -1, -1, 1, 1, -1, -1])
    hidden = np.vstack([rows, rows]), np.concatenate([biases, biases])
    last = [[1] * 8 + [-1] * 8], [0]
    return analyse(network([2, 16, 1], INPUTS, TARGETS, weights=[hidden, last], output_scale=50), radius=0.08)


def narrow() -> Analysis:
    """Two hidden units have 7 parameters, for 9 data points."""
    inputs = np.linspace(-1, 1, 9)
    return analyse(network([1, 2, 1], inputs, np.sin(3 * inputs), seed=1), radius=0.5)


if __name__ == "__main__":
    first = wide()
    print(first, narrow(), sep="\n\n" + "─" * 72 + "\n\n")
    if len(sys.argv) > 1:
        plot(first, sys.argv[1])
