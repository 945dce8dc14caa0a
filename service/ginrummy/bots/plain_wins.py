"""A plain win: a knock, now or after the draw, that all but wins the game.

Playing on usually wins such a game too, so learnt weights cannot tell the two apart. The knock is
worked out instead, against the deadwood that a seat usually has after so many turns.
"""

from collections.abc import Sequence
from math import exp
from statistics import NormalDist, fmean
from typing import NamedTuple

from ginrummy.bots import policy
from ginrummy.bots.chances import Score
from ginrummy.bots.memory import cards_taken, turns_of
from ginrummy.engine.events import Event
from ginrummy.engine.melds import least_deadwood
from ginrummy.engine.moves import DRAW_DISCARD, DRAW_STOCK, Move
from ginrummy.engine.showdown import settle
from ginrummy.engine.view import View

RISK_LEFT = 0.2  # of the chance of losing. If a knock leaves more, playing on is often better.
_DEALS = 50
_EVEN_STEPS = [NormalDist().inv_cdf((n + 0.5) / _DEALS) for n in range(_DEALS)]
# For each deal, the luck of up to three defenders. Each meets every step once, in another order.
_LUCK = [[_EVEN_STEPS[n * stride % _DEALS] for stride in (1, 19, 13)] for n in range(_DEALS)]


class PlainWin(NamedTuple):
    move: Move
    chance: float  # of winning the game


def plain_win(view: View, events: Sequence[Event]) -> PlainWin | None:
    """`events` are this hand's. Gin is left out, since it needs no thought."""
    ways = deadwood_to_knock_with(view)
    if not ways or not ways[move := min(ways, key=ways.__getitem__)]:
        return None
    risk = 1 - Score.of(view).chances()[policy.own_hand(view).seat]
    odds = KnockOdds(view, events)
    if 1 - odds.chance(ways[move], [(0, 0, 0)]) >= RISK_LEFT * risk:  # a quick look comes first
        return None
    chance = odds.chance(ways[move])
    return PlainWin(move, chance) if 1 - chance < RISK_LEFT * risk else None


def deadwood_to_knock_with(view: View) -> dict[Move, int]:
    """For each move that is a knock, or is sure to allow one in this turn."""
    you, legal = policy.own_hand(view), view.legal_moves
    if view.phase == "layoff":
        return {}
    if view.phase == "discard":
        knocks = [move for move in legal if move.type == "knock"]
        left = policy.discard_choices(view) if knocks else {}
        return {move: left[move.card] for move in knocks if move.card}
    ways = {DRAW_STOCK: you.deadwood_points} if DRAW_STOCK in legal else {}
    if DRAW_DISCARD in legal and _is_near_a_knock(view):
        ways[DRAW_DISCARD] = policy.deadwood_after_taking(view)
    return {move: deadwood for move, deadwood in ways.items() if deadwood <= view.knock_limit}


def _is_near_a_knock(view: View) -> bool:
    """A quick look at the hand with the upcard. A discard sheds ten points at most."""
    held = (*policy.own_hand(view).cards, view.discard_pile[-1])
    return least_deadwood(held) <= view.knock_limit + 10


class KnockOdds:
    def __init__(self, view: View, events: Sequence[Event]) -> None:
        self._view, self._seat, self._score = view, policy.own_hand(view).seat, Score.of(view)
        self._defenders = {
            seat: _root_of_deadwood(turns_of(events, seat), len(cards_taken(events, seat)))
            for seat, standing in enumerate(view.standings)
            if standing == "active" and seat != self._seat
        }

    def chance(self, deadwood: int, deals: Sequence[Sequence[float]] = _LUCK) -> float:
        """Of winning the game, after a knock with this much deadwood."""
        return fmean(self._chance_in(deadwood, luck) for luck in deals)

    def _chance_in(self, own: int, luck: Sequence[float]) -> float:
        view, rules, deadwood = self._view, self._view.rules, {self._seat: own}
        for (seat, (mean, spread)), step in zip(self._defenders.items(), luck, strict=False):
            root = mean + spread * step + 0.3 * (not rules.layoffs)
            deadwood[seat] = round(max(root, 0) ** 2 * rules.hand_size / 10)
        seats = len(view.standings)
        points = settle(rules, seats, deadwood, self._seat, doubled=view.doubled).points
        return self._score.after([points.get(n, 0) for n in range(seats)]).chances()[self._seat]


def _root_of_deadwood(turns: int, taken: int) -> tuple[float, float]:
    """Its mean and spread after layoffs, fitted on 70,000 chances to knock against the bots."""
    return 1.65 + 5.55 * exp(-turns / 9) - 0.45 * taken, min(1.1 + turns / 10, 1.4)
