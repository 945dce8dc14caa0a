"""Small neural networks, and the file that holds their weights."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.floating]
# Each layer is a matrix with a row for each input, and its biases in a last row.
Network = tuple[Rows, ...]


class Networks(NamedTuple):
    reader: Network
    judge: Network
    doubters: tuple[Network, ...]  # judges fitted on different halves of the same examples


def run(network: Network, rows: Rows) -> Rows:
    for depth, layer in enumerate(network):
        rows = (np.maximum(rows, 0) if depth else rows) @ layer[:-1] + layer[-1]
    return rows


@cache
def shipped() -> Networks:
    """In double precision, so that rounding cannot make two machines choose different moves."""
    layers: dict[str, list[Rows]] = {}
    with files(__package__).joinpath("weights.npz").open("rb") as file, np.load(file) as stored:
        for name in sorted(stored.files):
            layers.setdefault(name.partition(".")[0], []).append(stored[name].astype(np.float64))
    reader, judge = tuple(layers.pop("reader")), tuple(layers.pop("judge"))
    return Networks(reader, judge, tuple(map(tuple, layers.values())))
