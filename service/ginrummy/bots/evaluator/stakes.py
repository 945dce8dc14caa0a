"""The networks learnt games to 100. Any other score is told to them as its nearest match there.

Two scores match if each result of a hand moves the chance of winning in the same proportion.
"""

from functools import cache, lru_cache

import numpy as np

from ginrummy.bots.chances import Score
from ginrummy.bots.evaluator.network import Rows
from ginrummy.engine.rules import Rules

TARGET = 100
_WINS = (3, 8, 13, 18, 23, 27, 30, 33, 36, 39, 43, 48, 54, 62, 75)  # about equally common
_USUAL_WIN = 35


@lru_cache(maxsize=1024)
def needs_at(score: Score, seat: int, *, doubled: bool) -> tuple[int, int]:
    """The points that this seat and the other would need, in that game to 100."""
    factor, totals = 1 + doubled, score.columns[0]
    need, theirs = (-((totals[n] - score.rules.target_score) // factor) for n in (seat, 1 - seat))
    if len(score.columns) == 1 and max(need, theirs) <= TARGET:
        return need, theirs
    curve = np.array([_after(score, seat, factor * way * won) for way in (1, -1) for won in _WINS])
    if curve.min() == curve.max():  # two of Hollywood's columns have decided the game
        return TARGET, TARGET
    need, theirs = divmod(int((_curves() @ (curve - curve.mean())).argmax()), TARGET)
    return need + 1, theirs + 1


def as_points(chance: float, score: Score, seat: int, *, doubled: bool) -> float:
    """A change in the chance of winning, on the scale of the values that are for the game."""
    won = _USUAL_WIN * (1 + doubled)
    return chance * 2 * won / (_after(score, seat, won) - _after(score, seat, -won))


def _after(score: Score, seat: int, won: int) -> float:
    winner = seat if won > 0 else 1 - seat
    return score.after([abs(won) * (n == winner) for n in (0, 1)]).chances()[seat]


@cache
def _curves() -> Rows:
    """A row for each pair of needs: the chance after each result, centred and of length 1."""
    rules, totals = Rules("tournament"), range(TARGET, -1, -1)
    chances = np.array([[Score(rules, ((a, b),)).chances()[0] for b in totals] for a in totals])
    need, theirs = np.indices((TARGET, TARGET)).reshape(2, -1, 1) + 1
    won, lost = (np.maximum(each - np.array(_WINS), 0) for each in (need, theirs))
    rows = np.hstack([chances[won, theirs], chances[need, lost]])
    rows -= rows.mean(1, keepdims=True)
    curves: Rows = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    return curves
