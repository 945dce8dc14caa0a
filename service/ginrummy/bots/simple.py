"""The yardstick: the simple player of the EAAI-21 challenge, written from its description."""

from collections.abc import Sequence

from ginrummy.bots import policy
from ginrummy.engine.cards import Card
from ginrummy.engine.events import Discarded, DrewDiscard, DrewStock, Event
from ginrummy.engine.moves import DISCARD, DRAW_DISCARD, KNOCK, Move
from ginrummy.engine.view import View


def simple(view: View, events: Sequence[Event]) -> Move:
    """Take the upcard only to meld it, leave the least deadwood, knock at once."""
    you = policy.own_hand(view)
    if move := policy.obvious_move(view):
        return move
    if view.phase != "discard":
        return DRAW_DISCARD if policy.upcard_melds(view) else policy.decline(view)

    left = policy.discard_choices(view)
    repeats = _discarded_after(you.drawn, you.seat, events)
    left = {card: points for card, points in left.items() if card not in repeats} or left
    least = min(left.values())
    equals = [card for card, points in left.items() if points == least]
    card = equals[policy.roll_die(view, len(equals))]
    return KNOCK[card] if least <= view.knock_limit else DISCARD[card]


def _discarded_after(taken: Card | None, seat: int, events: Sequence[Event]) -> set[Card]:
    """What this seat discarded on earlier turns that began with the same card."""
    discards, drawn = set(), None
    for event in events:
        if isinstance(event, DrewDiscard | DrewStock):
            drawn = event.card
        elif isinstance(event, Discarded) and event.seat == seat and drawn == taken:
            discards.add(event.card)
    return discards
