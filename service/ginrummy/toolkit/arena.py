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

from ginrummy.bots import LEVELS, ROSTER, Policy
from ginrummy.bots.expert import decide
from ginrummy.bots.simple import simple
from ginrummy.engine.errors import IllegalMove
from ginrummy.engine.moves import Move
from ginrummy.toolkit.library import Game

BUILT_IN = {**LEVELS, "simple": simple}
_Z_95 = 1.96


class BadEntrant(Exception):
    pass


@dataclass(frozen=True)
class Contest:
    entrants: tuple[str, ...]
    preset: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    seed: str = "arena"


class Round(NamedTuple):
    """One seed, played once with each rotation of the entrants round the table."""

    wins: tuple[int, ...]  # by entrant
    hands: int
    dead_hands: int


@cache
def load_policy(name: str) -> Policy:
    """A built-in name, `expert@N` for fixed knock timing, or `file.py:f` or `module:f`."""
    if name in BUILT_IN:
        return BUILT_IN[name]
    if name.startswith("expert@") and (turns := name.removeprefix("expert@")).isdecimal():
        return lambda view, events: decide(view, events, int(turns)).move
    source, _, function = name.rpartition(":")
    if not source:
        raise BadEntrant(f"{name} is not {', '.join(BUILT_IN)}, expert@N or file.py:function.")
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
    wins, hands, dead_hands = [0] * seats, 0, 0
    for shift in range(seats):
        game = Game(contest.preset, seats=seats, seed=seed, **contest.options)
        while (seat := game.turn) is not None:
            name = contest.entrants[(seat + shift) % seats]
            events = game.events(seat, whole_game=name in ROSTER and ROSTER[name].reads == "game")
            move = load_policy(name)(game.view(seat), events)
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
    return Round(tuple(wins), hands, dead_hands)


def play_rounds(contest: Contest, count: int, processes: int) -> Iterator[Round]:
    pool = ProcessPoolExecutor(processes)
    try:
        yield from pool.map(partial(play_round, contest), range(count), chunksize=4)
    finally:
        pool.shutdown(cancel_futures=True)


def win_rate(rounds: Sequence[Round], entrant: int) -> tuple[float, float, float]:
    """The rate, and the ends of its 95% Wilson interval.

    The games of a round share their deals, so the sample size is the one that independent
    games would need to give the spread seen between rounds.
    """
    shares = [round.wins[entrant] / len(round.wins) for round in rounds]
    rate = sum(shares) / len(shares)
    spread = variance(shares) if len(shares) > 1 else 0
    size = len(shares) * (rate * (1 - rate) / spread if spread else 1)
    return rate, *wilson_interval(rate, size)


def wilson_interval(rate: float, size: float) -> tuple[float, float]:
    pull = _Z_95**2 / size
    centre = (rate + pull / 2) / (1 + pull)
    half = sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    return max(0, centre - half), min(1, centre + half)
