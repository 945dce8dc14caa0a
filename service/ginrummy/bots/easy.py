"""A beginner: hoards pairs however high, grabs any low upcard, and is slow to notice a knock."""

from collections.abc import Sequence

from ginrummy.bots import policy
from ginrummy.engine.cards import POINTS, Card
from ginrummy.engine.events import Event
from ginrummy.engine.moves import DISCARD, DRAW_DISCARD, KNOCK, Move
from ginrummy.engine.view import View


def easy(view: View, events: Sequence[Event]) -> Move:
    you = policy.own_hand(view)
    if move := policy.obvious_move(view):
        return move
    if view.phase != "discard":
        noticed = policy.upcard_melds(view) and policy.roll_die(view, 4) > 0
        tempted = POINTS[view.discard_pile[-1]] <= 4
        if (noticed or tempted) and policy.deadwood_after_taking(view) < you.deadwood_points:
            return DRAW_DISCARD
        return policy.decline(view)

    left = policy.discard_choices(view)
    best = min(left, key=left.__getitem__)
    if left[best] == 0 or (left[best] <= view.knock_limit and policy.roll_die(view, 3) > 0):
        return KNOCK[best]

    def is_paired(card: Card) -> bool:
        return sum(other[0] == card[0] for other in you.deadwood) > 1

    loose = [card for card in you.deadwood if card in left]
    return DISCARD[max(loose, key=lambda c: (not is_paired(c), POINTS[c]), default=best)]
