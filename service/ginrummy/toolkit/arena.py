"""Policies against each other, in-process, on mirrored deals."""

import importlib
import runpy
import sys
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import cache, partial
from math import sqrt
from statistics import variance
from typing import Any, NamedTuple

import msgspec

from ginrummy.bots import BOTS, Policy
from ginrummy.bots.expert import decide
from ginrummy.bots.policy import wants_whole_game
from ginrummy.engine.errors import IllegalMove
from ginrummy.engine.moves import Move
from ginrummy.toolkit.library import Game

_Z_95 = 1.96


class BadEntrant(Exception):
    pass


@dataclass(frozen=True)
class Contest:
    entrants: tuple[str, ...]
    preset: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    seed: str = "arena"
    keeps_records: bool = False


class Round(NamedTuple):
    """One seed, played once with each rotation of the entrants round the table."""

    wins: tuple[int, ...]  # by entrant
    hands: int
    dead_hands: int
    records: bytes = b""  # a line for each game


@cache
def load_policy(name: str) -> Policy:
    """A built-in name, `expert@N` for fixed knock timing, or `file.py:f` or `module:f`."""
    if name in BOTS:
        return BOTS[name]
    if name.startswith("expert@") and (turns := name.removeprefix("expert@")).isdecimal():
        return lambda view, events: decide(view, events, int(turns)).move
    source, _, function = name.rpartition(":")
    if not source:
        raise BadEntrant(f"{name} is not {', '.join(BOTS)}, expert@N or file.py:function.")
    if "" not in sys.path:
        sys.path.append("")
    try:
        is_file = source.endswith(".py")
        names = runpy.run_path(source) if is_file else vars(importlib.import_module(source))
    except Exception as error:
        raise BadEntrant(f"Could not load {source}: {type(error).__name__}: {error}") from None
    if not callable(found := names.get(function)):
        raise BadEntrant(f"{source} has no function {function}.")
    policy: Policy = found
    return policy


def play_round(contest: Contest, number: int) -> Round:
    seats, seed = len(contest.entrants), f"{contest.seed}-{number}"
    wins, hands, dead_hands, records = [0] * seats, 0, 0, b""
    for shift in range(seats):
        game = Game(contest.preset, seats=seats, seed=seed, **contest.options)
        names = contest.entrants[shift:] + contest.entrants[:shift]
        while (seat := game.turn) is not None:
            policy = load_policy(name := names[seat])
            move = policy(game.view(seat), game.events(seat, whole_game=wants_whole_game(policy)))
            if not isinstance(move, Move):
                raise BadEntrant(f"{name} returned {move!r}, which is not a Move.")
            try:
                game.play(move)
            except IllegalMove as error:
                raise BadEntrant(f"{name} played {move} with seed {seed}: {error}") from None
        scores = game.scores()
        if scores.winner is not None:
            wins[(scores.winner + shift) % seats] += 1
        hands += len(scores.hands)
        dead_hands += sum(hand.outcome == "dead" for hand in scores.hands)
        if contest.keeps_records:
            records += msgspec.json.encode(game.record(names)) + b"\n"
    return Round(tuple(wins), hands, dead_hands, records)


def play_rounds(contest: Contest, count: int, processes: int) -> Iterator[Round]:
    pool = ProcessPoolExecutor(processes)
    try:
        yield from pool.map(partial(play_round, contest), range(count), chunksize=4)
    finally:
        pool.shutdown(cancel_futures=True)


def win_rate(rounds: Sequence[Round], entrant: int) -> tuple[float, float, float]:
    return rate_of([round.wins[entrant] / len(round.wins) for round in rounds])


def rate_of(shares: Sequence[float]) -> tuple[float, float, float]:
    """From the share of each seed's games that were won: the rate, and its 95% Wilson interval.

    The games of a seed share their deals, so the sample size is the one that independent
    games would need to give the spread seen between seeds.
    """
    rate = sum(shares) / len(shares)
    spread = variance(shares) if len(shares) > 1 else 0
    size = len(shares) * (rate * (1 - rate) / spread if spread else 1)
    return rate, *wilson_interval(rate, size)


def wilson_interval(rate: float, size: float) -> tuple[float, float]:
    pull = _Z_95**2 / size
    centre = (rate + pull / 2) / (1 + pull)
    half = sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    return max(0, centre - half), min(1, centre + half)
