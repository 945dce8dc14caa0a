"""Each seat's chance of winning the game from a score, between players of equal strength.

A seat's *lives* are the hands that it can expect to lose before it has lost the game. The chance
follows from the lives. `python -m benchmarks chances` compares it with what happens.
"""

from bisect import bisect_left
from collections.abc import Sequence
from math import exp, inf, sqrt
from typing import NamedTuple, Self

from ginrummy.engine.rules import Rules
from ginrummy.engine.scoring import added
from ginrummy.engine.view import View

Totals = tuple[int, ...]  # by seat

# These are fitted on the bots' games.
MARGIN, SHARE_OF_GINS = 16, 0.75  # a won hand brings this margin, and so much of the gin bonus
OVERSHOOT, FADING = 0.6, 2.4  # the last hand passes the target, and any need takes a whole hand
STEEPNESS = 1.8
INDEPENDENCE = 0.25  # of Hollywood's columns, which are scored from the same hands


class Score(NamedTuple):
    """Only Hollywood has more than one column. A seat that is out has the target as its total."""

    rules: Rules
    columns: tuple[Totals, ...]

    @classmethod
    def of(cls, view: View) -> Self:
        totals = zip(view.totals, view.standings, strict=True)
        own = tuple(
            total if standing == "active" else view.rules.target_score for total, standing in totals
        )
        return cls(view.rules, tuple(column.totals for column in view.columns) or (own,))

    @property
    def usual_win(self) -> float:
        """The points of a won hand, on average."""
        return (MARGIN + SHARE_OF_GINS * self.rules.gin_bonus) * (1 + self.rules.spade_double / 4)

    def after(self, points: Sequence[int]) -> Self:
        """`points` is what a hand adds to each seat, before Hollywood spreads it over columns."""
        if len(self.columns) == 1:
            return self._replace(columns=(added(self.columns[0], points),))
        columns = []
        for totals in self.columns:
            if max(totals) >= self.rules.target_score:
                columns.append(totals)
                continue
            columns.append(added(totals, points))
            # A seat's win reaches one column more than its last did.
            points = [each if total else 0 for each, total in zip(points, totals, strict=True)]
        return self._replace(columns=tuple(columns))

    def chances(self, hands_left: float = inf) -> list[float]:
        """By seat. With few `hands_left`, the best total wins before the target is reached."""
        to_the_target = self._by_penalties() if len(self.columns[0]) > 2 else self._by_points()
        if hands_left == inf or len(to_the_target) > 2 or 1 in to_the_target:
            return to_the_target
        lead = sum(first - second for first, second in self.columns)
        open_columns = sum(max(totals) < self.rules.target_score for totals in self.columns)
        spread = 1.1 * self.usual_win * open_columns * sqrt(hands_left)
        by_totals = _shares([STEEPNESS * lead / spread, 0])
        return max(to_the_target, by_totals, key=max)

    def points_to_win(self, seat: int) -> int | None:
        """The least that one hand must bring a seat, of two, to decide the game."""

        def wins(points: int) -> bool:
            return self.after([points * (n == seat) for n in (0, 1)]).chances()[seat] == 1

        target = self.rules.target_score
        least = bisect_left(range(target + 1), True, key=wins)
        return least if 0 < least <= target else None

    def _by_penalties(self) -> list[float]:
        left = [self.rules.target_score - total for total in self.columns[0]]
        shares = iter(_race([self._hands_to_score(each) for each in left if each > 0]))
        return [next(shares) if each > 0 else 0 for each in left]

    def _by_points(self) -> list[float]:
        found, behind = [], [0, 0]  # by seat: the wins that it needs before it scores in a column
        for totals in self.columns:
            needs = [self.rules.target_score - total for total in totals]
            if min(needs) <= 0:
                found.append(float(needs[0] <= 0))
                continue
            found.append(_race([self._hands_to_score(needs[n]) + behind[n] for n in (1, 0)])[0])
            behind = [wins + (not total) for wins, total in zip(behind, totals, strict=True)]
        chance = found[0]
        if len(found) > 1:
            low, middle, high = sorted(found)
            # Two columns win the game. If they moved as one, the middle one would decide.
            upset = low * high * (1 - middle) - middle * (1 - low) * (1 - high)
            chance = middle + INDEPENDENCE * upset
        return [chance, 1 - chance]

    def _hands_to_score(self, points: int) -> float:
        hands = points / self.usual_win
        return hands + OVERSHOOT + (1 - OVERSHOOT) * exp(-FADING * hands)


def _race(lives: Sequence[float]) -> list[float]:
    """A lead counts for less, the more hands there are to come."""
    spread = 2 * sqrt(sum(lives)) / len(lives)
    return _shares([STEEPNESS * each / spread for each in lives])


def _shares(log_odds: Sequence[float]) -> list[float]:
    most = max(log_odds)
    odds = [exp(each - most) for each in log_odds]
    whole = sum(odds)
    return [each / whole for each in odds]
