"""What all policies share."""

from collections.abc import Callable, Sequence
from zlib import crc32

from ginrummy.engine.cards import Card
from ginrummy.engine.events import Event, HandDealt
from ginrummy.engine.melds import deadwood_after_discard
from ginrummy.engine.moves import BIG_GIN, DRAW_DISCARD, DRAW_STOCK, KNOCK, PASS, Move
from ginrummy.engine.solver import BIT, mask_of, meld_makers, solve
from ginrummy.engine.view import OwnHand, View

Policy = Callable[[View, Sequence[Event]], Move]
BotInput = tuple[View, Sequence[Event]]


def wants_whole_game(policy: Policy) -> bool:
    return bool(getattr(policy, "whole_game", False))


def own_hand(view: View) -> OwnHand:
    if view.you is None or not view.legal_moves:
        raise ValueError("A policy needs the view of the seat whose turn it is.")
    return view.you


def obvious_move(view: View) -> Move | None:
    """The only legal move, big gin where it pays as much as gin, or a knock on the last discard."""
    moves, rules = view.legal_moves, view.rules
    if moves[-1] == BIG_GIN:
        can_gin = min(discard_choices(view).values()) == 0
        if not can_gin or (rules.big_gin_bonus or 0) >= rules.gin_bonus:
            return BIG_GIN
    if is_last_discard_offer(view):
        return DRAW_DISCARD
    if moves[0].type == "knock":  # the last discard was taken, so there is no discarding
        left = discard_choices(view)
        return KNOCK[min(left, key=left.__getitem__)]
    return moves[0] if len(moves) == 1 else None


def is_last_discard_offer(view: View) -> bool:
    return view.phase == "draw" and view.legal_moves[-1] == PASS


def since_the_deal(events: Sequence[Event]) -> Sequence[Event]:
    deals = (n for n in reversed(range(len(events))) if isinstance(events[n], HandDealt))
    return events[next(deals, 0) :]


def decline(view: View) -> Move:
    return PASS if view.phase == "upcard_offer" else DRAW_STOCK


def discard_choices(view: View) -> dict[Card, int]:
    """The deadwood that is left by each card that may be put away."""
    left = deadwood_after_discard(own_hand(view).cards)
    return {m.card: left[m.card] for m in view.legal_moves if m.card}


def upcard_melds(view: View) -> bool:
    return bool(meld_makers(mask_of(own_hand(view).cards)) & BIT[view.discard_pile[-1]])


def deadwood_after_taking(view: View) -> int:
    cards = own_hand(view).cards
    held = mask_of(cards) | BIT[view.discard_pile[-1]]
    return min(solve(held ^ BIT[card])[0] for card in cards)


def roll_die(view: View, sides: int) -> int:
    """A die roll that depends only on the view, so a position always gives the same move."""
    position = "".join((*own_hand(view).cards, *view.discard_pile, str(view.stock_count)))
    return crc32(position.encode()) % sides
