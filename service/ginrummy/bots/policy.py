"""What all policies share."""

from collections.abc import Callable, Sequence
from zlib import crc32

from ginrummy.engine.cards import Card
from ginrummy.engine.events import Event
from ginrummy.engine.melds import deadwood_after_discard
from ginrummy.engine.moves import BIG_GIN, DRAW_STOCK, PASS, Move
from ginrummy.engine.solver import BIT, mask_of, meld_makers, solve
from ginrummy.engine.view import OwnHand, View

Policy = Callable[[View, Sequence[Event]], Move]
Sight = tuple[View, Sequence[Event]]


def own_hand(view: View) -> OwnHand:
    if view.you is None or not view.legal_moves:
        raise ValueError("A policy needs the view of the seat whose turn it is.")
    return view.you


def obvious_move(view: View) -> Move | None:
    """The only legal move, or big gin where it pays at least as much as gin."""
    moves, rules = view.legal_moves, view.rules
    if moves[-1] == BIG_GIN:
        can_gin = min(discard_choices(view).values()) == 0
        if not can_gin or (rules.big_gin_bonus or 0) >= rules.gin_bonus:
            return BIG_GIN
    return moves[0] if len(moves) == 1 else None


def decline(view: View) -> Move:
    return PASS if view.phase == "upcard_offer" else DRAW_STOCK


def discard_choices(view: View) -> dict[Card, int]:
    """The deadwood that each legal discard leaves."""
    left = deadwood_after_discard(own_hand(view).cards)
    return {m.card: left[m.card] for m in view.legal_moves if m.type == "discard" and m.card}


def upcard_melds(view: View) -> bool:
    return bool(meld_makers(mask_of(own_hand(view).cards)) & BIT[view.discard_pile[-1]])


def deadwood_after_taking(view: View) -> int:
    cards = own_hand(view).cards
    held = mask_of(cards) | BIT[view.discard_pile[-1]]
    return min(solve(held ^ BIT[card])[0] for card in cards)


def whim(view: View, sides: int) -> int:
    """A die roll that depends only on the view, so a position always gives the same move."""
    position = "".join((*own_hand(view).cards, *view.discard_pile, str(view.stock_count)))
    return crc32(position.encode()) % sides
