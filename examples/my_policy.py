"""A policy of your own: gin-rummy arena examples/my_policy.py:choose medium"""

from collections.abc import Sequence

from ginrummy import Event, Move, View, best_melds


def choose(view: View, events: Sequence[Event]) -> Move:
    """Make whichever legal move leaves the least deadwood, and prefer a knock."""
    assert view.you is not None
    cards = view.you.cards

    def deadwood_after(move: Move) -> int:
        if move.type == "draw_discard":
            return best_melds([*cards, view.discard_pile[-1]]).deadwood_points
        return best_melds(card for card in cards if card != move.card).deadwood_points

    return min(view.legal_moves, key=lambda move: (deadwood_after(move), move.type != "knock"))
