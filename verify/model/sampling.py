"""Estimates from random points of D, in floats. Not trusted: they are shown, and decide nothing."""

from typing import Any

import numpy as np
from flint import fmpq

from verify.model.numeric import FLOATS, backward, evaluate, forward
from verify.model.program import Model
from verify.model.results import Sampled

POINTS = 32
MOST_ENTRIES = 4_000_000  # operations times parameters times points at once: 64 MB of complex numbers
NUDGE = 1e-30  # Im φ(x + i·NUDGE)/NUDGE is φ′(x), with no cancellation


def sample(model: Model, radius: fmpq, seed: int) -> Sampled:
    """At the start, and at points of which half are on the boundary. An estimate is None if it overflows."""
    source, dimension = np.random.default_rng(seed), model.F.inputs
    directions = source.normal(size=(POINTS, dimension))
    lengths = np.minimum(1, 2 * source.random((POINTS, 1))) * FLOATS.number(radius)
    lengths[0] = 0
    with np.errstate(all="ignore"):
        offsets = directions / np.linalg.norm(directions, axis=1, keepdims=True) * lengths
        points = np.array([FLOATS.number(coordinate) for coordinate in model.start]) + offsets
        size = max(1, MOST_ENTRIES // (dimension * (len(model.F.nodes) + len(model.f.nodes))))
        batches = [_measured(model, points[start : start + size]) for start in range(0, POINTS, size)]
        jacobians, slopes, bends, curvatures = map(np.concatenate, zip(*batches, strict=True))
        singular = _singular_values(jacobians)
        moves = _singular_values(jacobians[1:] - jacobians[0])[:, 0] / lengths[1:, 0]
        return Sampled(
            POINTS,
            K_F=_finite(singular.max()),
            L_F=_finite(moves.max()),
            lambda_F=_finite(singular.min() ** 2) if model.f.inputs <= dimension else 0.0,
            K_f=_finite(slopes.max()),
            L_f=_finite(bends.max()),
            curvature=_finite(curvatures.max()),
        )


def _measured(model: Model, points: Any) -> tuple[Any, Any, Any, Any]:
    """At each point: F's Jacobian, ‖∇f‖, ‖∇²f‖ and ‖∇²(f∘F)‖."""
    at = evaluate(model, _nudged(points), FLOATS)
    outputs = _stacked(at.outputs, points).real[:, :, 0]
    pull = backward(model.f, forward(model.f, _nudged(outputs), FLOATS), [1], FLOATS)
    return (
        _derivatives(at.outputs, points),
        np.linalg.norm(_stacked(at.loss_gradient, points).real[:, :, 0], axis=1),
        _singular_values(_derivatives(pull, outputs))[:, 0],
        _singular_values(_derivatives(at.gradient, points))[:, 0],
    )


def _nudged(points: Any) -> list[Any]:
    """Each coordinate, as an array by point and by the direction of the nudge."""
    axes = np.eye(points.shape[1])
    return [points[:, [i]] + 1j * NUDGE * axis for i, axis in enumerate(axes)]


def _stacked(entries: list[Any], points: Any) -> Any:
    return np.stack([np.broadcast_to(entry, points.shape) for entry in entries], axis=1)


def _derivatives(entries: list[Any], points: Any) -> Any:
    return _stacked(entries, points).imag / NUDGE


def _singular_values(matrices: Any) -> Any:
    if not np.isfinite(matrices).all():
        return np.full((len(matrices), 1), np.nan)
    return np.linalg.svd(matrices, compute_uv=False)


def _finite(value: Any) -> float | None:
    return float(value) if np.isfinite(value) else None
