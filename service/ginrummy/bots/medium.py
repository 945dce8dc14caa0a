"""A sound player: takes what melds, sheds deadwood but keeps live draws, knocks when it can."""

from collections.abc import Sequence

from ginrummy.bots import policy
from ginrummy.engine.cards import Card
from ginrummy.engine.events import Event
from ginrummy.engine.moves import DISCARD, DRAW_DISCARD, KNOCK, Move
from ginrummy.engine.solver import BIT, mask_of, meld_makers
from ginrummy.engine.view import View


def medium(view: View, events: Sequence[Event]) -> Move:
    you = policy.own_hand(view)
    if move := policy.obvious_move(view):
        return move
    if view.phase != "discard":
        if policy.upcard_melds(view) and policy.deadwood_after_taking(view) < you.deadwood_points:
            return DRAW_DISCARD
        return policy.decline(view)

    left = policy.discard_choices(view)
    best = min(left, key=left.__getitem__)
    if left[best] <= view.knock_limit:
        return KNOCK[best]

    held = mask_of(you.cards)
    gone = held | mask_of(view.discard_pile)
    # When only gin will do, draws matter more than points.
    points_a_draw = 1 if view.knock_limit else 3

    def burden(card: Card) -> int:
        return left[card] - points_a_draw * (meld_makers(held ^ BIT[card]) & ~gone).bit_count()

    return DISCARD[min((card for card in left if left[card] < left[best] + 10), key=burden)]
