"""Small neural networks, and the file that holds their weights."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.floating]
Grid = list[list[float]]  # for numbers that are read one at a time, which lists do more quickly
# Each layer is a matrix with a row for each input, and its biases in a last row.
Network = tuple[Rows, ...]


class Networks(NamedTuple):
    reader: Network
    value: Network
    # Value networks, fitted on different halves of the same examples.
    error_networks: tuple[Network, ...]


def run(network: Network, rows: Rows) -> Rows:
    for depth, layer in enumerate(network):
        rows = (np.maximum(rows, 0) if depth else rows) @ layer[:-1] + layer[-1]
    return rows


def _neighbours() -> Rows:
    """For each pair of cards: next in a run, next but one, of one rank, and the mean of all."""
    suit, rank = np.divmod(np.arange(52), 13)
    apart, one_suit = abs(rank - rank[:, None]), suit == suit[:, None]
    related = (one_suit & (apart == 1), one_suit & (apart == 2), ~one_suit & (apart == 0))
    return np.stack([*related, np.full((52, 52), 1 / 52)])


NEIGHBOURS = _neighbours()
PASSED_ON = 16  # how many of a card's units each kind of neighbour is told
FIRST_PASSED_ON = (0, 0, PASSED_ON, PASSED_ON)  # and the first of them


def run_over_cards(network: Network, rows: Rows) -> Rows:
    """There is a row for each card. In each middle layer, a card hears from its neighbours.

    So a belief can travel: if they hold no eight, their seven is likelier to be in a set.
    """
    first, *middle, last = network
    units = np.maximum(run((first,), rows), 0)
    for layer in middle:
        heard = [
            related @ units[:, start : start + PASSED_ON]
            for related, start in zip(NEIGHBOURS, FIRST_PASSED_ON, strict=True)
        ]
        units = units + np.maximum(run((layer,), np.hstack([units, *heard])), 0)
    return run((last,), units)


@cache
def shipped() -> Networks:
    """In double precision, so that rounding cannot make two machines choose different moves."""
    layers: dict[str, list[Rows]] = {}
    with files(__package__).joinpath("weights.npz").open("rb") as file, np.load(file) as stored:
        for name in sorted(stored.files):
            layers.setdefault(name.partition(".")[0], []).append(stored[name].astype(np.float64))
    reader, value = tuple(layers.pop("reader")), tuple(layers.pop("value"))
    return Networks(reader, value, tuple(map(tuple, layers.values())))
