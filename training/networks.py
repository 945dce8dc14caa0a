"""Fitting a small network with Adam, and running one from compiled code."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

import numpy as np

from ginrummy.bots.evaluator.network import Network
from training.compiled import quick

WEIGHT_DECAY = 0.03


def new_network(sizes: Sequence[int], dice: np.random.Generator) -> Network:
    layers = [
        np.vstack([dice.normal(0, (1.5 / a) ** 0.5, (a, b)), np.zeros(b)])
        for a, b in pairwise(sizes)
    ]
    layers[-1] *= 0.1
    return tuple(layer.astype(np.float32) for layer in layers)


def fit(
    network: Network,
    batches: Iterable[tuple[np.ndarray, Callable[[np.ndarray], np.ndarray]]],
    steps: int,
    rate: float,
) -> Network:
    """A batch is rows of inputs, and a function from outputs to the slope of the loss there."""
    layers = [layer.copy() for layer in network]
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    for step, (rows, slope_at) in zip(range(1, steps + 1), batches, strict=False):
        inputs = [rows]
        for layer in layers[:-1]:
            inputs.append(np.maximum(inputs[-1] @ layer[:-1] + layer[-1], 0))
        slope = slope_at(inputs[-1] @ layers[-1][:-1] + layers[-1][-1])
        pace = np.float32(rate * min(step / 100, 1.02 - step / steps))
        for depth in reversed(range(len(layers))):
            gradient = np.vstack([inputs[depth].T @ slope, slope.sum(0)])
            if depth:
                slope = (slope @ layers[depth][:-1].T) * (inputs[depth] > 0)
            means[depth] += 0.1 * (gradient - means[depth])
            squares[depth] += 0.005 * (gradient * gradient - squares[depth])
            spread = np.sqrt(squares[depth] / np.float32(1 - 0.995**step)) + np.float32(1e-8)
            layers[depth] -= pace * (
                means[depth] / spread + np.float32(WEIGHT_DECAY) * layers[depth]
            )
    for layer in layers:
        layer[np.abs(layer) < 1e-6] = 0  # denormal numbers would slow every later step down
    return tuple(layers)


@quick
def run_layer(layer, rows, count, out, rectify):
    """`network.run` for one layer, written so that the compiler can use vector instructions."""
    inputs, width = layer.shape[0] - 1, layer.shape[1]
    for row in range(count):
        sums, biases = out[row], layer[inputs]
        for unit in range(width):
            sums[unit] = biases[unit]
        for index in range(0, inputs, 4):
            a, b, c, d = (
                rows[row, index],
                rows[row, index + 1],
                rows[row, index + 2],
                rows[row, index + 3],
            )
            first, second, third, fourth = (
                layer[index],
                layer[index + 1],
                layer[index + 2],
                layer[index + 3],
            )
            for unit in range(width):
                sums[unit] += (
                    a * first[unit] + b * second[unit] + c * third[unit] + d * fourth[unit]
                )
        if rectify:
            for unit in range(width):
                sums[unit] = max(sums[unit], np.float32(0))
