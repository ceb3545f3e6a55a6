"""The certifier's sets, many at a time."""

from dataclasses import dataclass

import numpy as np

from verify.refuter.arithmetic import FAR, Array, stacked

# The first gene of a set. Three corners follow.
WHOLE, BOX, WIDE, HALF, TWO_POINTS, TWO_BOXES = range(6)
WIDE_FACTOR = 10


@dataclass(frozen=True, eq=False)
class Boxes:
    """A union of boxes for each trial. The corners have shape (box, trial, coordinate)."""

    low: Array
    high: Array

    @staticmethod
    def whole(dimension: int) -> "Boxes":
        return Boxes(np.full((1, 1, dimension), -FAR), np.full((1, 1, dimension), FAR))

    @staticmethod
    def decode(kind: Array, a: Array, b: Array, c: Array) -> "Boxes":
        """One box if no trial has two."""
        is_whole, is_wide, two_points, two_boxes = (kind == each for each in (WHOLE, WIDE, TWO_POINTS, TWO_BOXES))
        low: Array = np.where((kind == BOX) | two_boxes, np.minimum(a, b), a)
        high: Array = np.where(two_points, a, np.maximum(a, b))
        low = np.where(is_whole, a * 0 - FAR, np.where(is_wide, -WIDE_FACTOR * (1 + abs(a)), low))
        high = np.where(is_whole | (kind == HALF), a * 0 + FAR, np.where(is_wide, WIDE_FACTOR * (1 + abs(b)), high))
        if not np.count_nonzero(two_points | two_boxes):
            return Boxes(low[None], high[None])
        start = np.where(two_points, b, np.where(two_boxes, c, low))
        end = np.where(two_points, b, np.where(two_boxes, c + high - low, high))
        return Boxes(stacked([low, start]), stacked([high, end]))

    def hull(self) -> "Boxes":
        return Boxes(self.low.min(axis=0, keepdims=True), self.high.max(axis=0, keepdims=True))
