"""Fitting a small network with Adam."""

from collections.abc import Callable, Iterable

import numpy as np

from ginrummy.bots.evaluator.network import Network
from training import vectors

WEIGHT_DECAY = 0.02

SlopeAt = Callable[[np.ndarray], np.ndarray]  # from outputs to the slope of the loss there
Gradients = Callable[[list[np.ndarray], np.ndarray, SlopeAt], list[np.ndarray]]


def new_network(shapes: Iterable[tuple[int, int]], dice: np.random.Generator) -> Network:
    layers = [np.vstack([dice.normal(0, (1 / a) ** 0.5, (a, b)), np.zeros(b)]) for a, b in shapes]
    layers[-1] *= 0.1
    return tuple(layer.astype(np.float32) for layer in layers)


def _through(layer: np.ndarray, rows: np.ndarray, *, rectify: bool = True) -> np.ndarray:
    out = np.empty((len(rows), layer.shape[1]), np.float32)
    vectors.run_layer(layer, rows, len(rows), out, rectify)
    return out


def _gradient(inputs: np.ndarray, slope: np.ndarray) -> np.ndarray:
    return np.vstack([inputs.T @ slope, np.ones(len(slope), np.float32) @ slope])


def gradients(layers: list[np.ndarray], rows: np.ndarray, slope_at: SlopeAt) -> list[np.ndarray]:
    """Of `network.run`."""
    inputs, found = [rows], []
    for layer in layers[:-1]:
        inputs.append(_through(layer, inputs[-1]))
    slope = slope_at(_through(layers[-1], inputs[-1], rectify=False))
    for depth in reversed(range(len(layers))):
        found.insert(0, _gradient(inputs[depth], slope))
        if depth:
            slope = slope @ layers[depth][:-1].T
            slope *= inputs[depth] > 0
    return found


def gradients_over_cards(
    layers: list[np.ndarray], rows: np.ndarray, slope_at: SlopeAt
) -> list[np.ndarray]:
    """Of `network.run_over_cards`, with one deck after another in the rows."""
    first, *middle, last = layers
    units = first_units = _through(first, rows)
    steps = []
    for layer in middle:
        heard = np.empty((len(rows), len(layer) - 1), np.float32)
        vectors.hear(units, heard)
        more = _through(layer, heard)
        units = units + more
        steps.append((layer, heard, more))
    slope = slope_at(_through(last, units, rectify=False))
    found, slope = [_gradient(units, slope)], slope @ last[:-1].T
    for layer, heard, more in reversed(steps):
        inner = slope * (more > 0)
        found.insert(0, _gradient(heard, inner))
        vectors.hear_backwards(inner @ layer[:-1].T, slope)
    return [_gradient(rows, slope * (first_units > 0)), *found]


def fit(
    network: Network,
    gradients_of: Gradients,
    batches: Iterable[tuple[np.ndarray, SlopeAt]],
    steps: int,
    rate: float,
) -> Network:
    layers = [layer.copy() for layer in network]
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    for step, (rows, slope_at) in zip(range(1, steps + 1), batches, strict=False):
        pace = np.float32(rate * min(step / 100, 1.01 - step / steps))
        for layer, gradient, mean, square in zip(
            layers, gradients_of(layers, rows, slope_at), means, squares, strict=True
        ):
            # The tiny addition keeps denormal numbers away, which would slow every step down.
            gradient += np.float32(1e-12)
            mean += 0.1 * (gradient - mean)
            square += 0.005 * (gradient * gradient - square)
            spread = np.sqrt(square / np.float32(1 - 0.995**step)) + np.float32(1e-6)
            layer -= pace * (mean / spread + np.float32(WEIGHT_DECAY) * layer)
    return tuple(layers)
