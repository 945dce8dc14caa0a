"""A beginner: hoards pairs however high, grabs any low upcard, and is slow to notice a knock."""

from collections.abc import Sequence

from ginrummy.bots import policy
from ginrummy.engine.cards import POINTS, Card, Cards, in_order
from ginrummy.engine.events import Event
from ginrummy.engine.melds import arrange, deadwood_after_discard
from ginrummy.engine.moves import DISCARD, DRAW_DISCARD, KNOCK, Move
from ginrummy.engine.view import View


def easy(view: View, events: Sequence[Event]) -> Move:
    you = policy.own_hand(view)
    if move := policy.obvious_move(view):
        return move
    if view.phase != "discard":
        noticed = policy.upcard_melds(view) and policy.roll_die(view, 4) > 0
        tempted = POINTS[view.discard_pile[-1]] <= 4
        if noticed or tempted:
            # It takes only what will lower its deadwood, or two could pass cards round for ever.
            held = in_order((*you.cards, view.discard_pile[-1]))
            left = {c: n for c, n in deadwood_after_discard(held).items() if c in you.cards}
            if left[_least_loved(arrange(held).deadwood, left)] < you.deadwood_points:
                return DRAW_DISCARD
        return policy.decline(view)

    left = policy.discard_choices(view)
    best = min(left, key=left.__getitem__)
    if left[best] == 0 or (left[best] <= view.knock_limit and policy.roll_die(view, 3) > 0):
        return KNOCK[best]
    return DISCARD[_least_loved(you.deadwood, left)]


def _least_loved(deadwood: Cards, left: dict[Card, int]) -> Card:
    """`left` is the deadwood after each card that may go."""

    def is_paired(card: Card) -> bool:
        return sum(other[0] == card[0] for other in deadwood) > 1

    loose, best = [card for card in deadwood if card in left], min(left, key=left.__getitem__)
    return max(loose, key=lambda card: (not is_paired(card), POINTS[card]), default=best)
