"""Which moves the rules allow: the list for a viewer, and the reason for a refusal."""

from itertools import chain

from ginrummy.engine import melds
from ginrummy.engine.cards import Card, Cards, repeated
from ginrummy.engine.errors import IllegalMove
from ginrummy.engine.melds import Arrangement, Melds
from ginrummy.engine.moves import BIG_GIN, DISCARD, DRAW_DISCARD, DRAW_STOCK, KNOCK, PASS, Move
from ginrummy.engine.state import Game, Hand


def legal_moves(game: Game, seat: int | None) -> tuple[Move, ...]:
    """Every move that the seat may make now, except resigning."""
    hand = game.hand
    if hand is None or game.ending or seat != hand.turn:
        return ()
    if hand.phase != "discard":
        return _opening_moves(hand)[0]

    cards = hand.cards[hand.turn]
    kept = hand.drawn if hand.took_discard else None
    moves = [DISCARD[card] for card in cards if card != kept]
    moves += [KNOCK[card] for card in melds.knock_cards(cards, hand.knock_limit) if card != kept]
    if game.rules.big_gin_bonus is not None and melds.least_deadwood(cards) == 0:
        moves.append(BIG_GIN)
    return tuple(moves)


def check_turn(game: Game, hand: Hand, seat: int, move: Move) -> None:
    """Refuse a move that is out of turn or phase, or that names a card it may not."""
    if seat != hand.turn:
        raise IllegalMove("not_your_turn", f"It is seat {hand.turn}'s turn; you are seat {seat}.")
    if move.type == "big_gin" and game.rules.big_gin_bonus is None:
        raise IllegalMove(
            "move_not_in_rules", "This game has no big gin. Knock with a card to go gin."
        )
    if hand.phase != "discard":
        allowed, advice = _opening_moves(hand)
        if move not in allowed:
            raise IllegalMove("wrong_phase", f"{move.type} is not possible now. {advice}")
    elif move.type not in ("discard", "knock", "big_gin"):
        raise IllegalMove("wrong_phase", "You have drawn already: discard or knock.")
    elif move.card is not None and move.card not in hand.cards[seat]:
        raise IllegalMove("card_not_in_hand", f"You do not hold {move.card}.")
    elif hand.took_discard and move.card == hand.drawn:
        raise IllegalMove(
            "cannot_discard_drawn_card",
            f"You took {move.card} from the discard pile this turn. Choose another card.",
        )


def check_knock(kept: Cards, card: Card | None, declared: Melds | None, limit: int) -> Arrangement:
    """Return what the knocker shows, or refuse the knock. Big gin has no `card`."""
    if declared is None:
        shown = melds.arrange_for_knock(kept, card)
    else:
        _check_melds(kept, declared)
        shown = melds.arrange_as_declared(kept, declared)
    if shown.deadwood_points > limit:
        attempt = f"Knocking with {card}" if card else "Big gin"
        raise IllegalMove(
            "deadwood_too_high",
            f"{attempt} leaves {shown.deadwood_points} deadwood; the limit is {limit}.",
        )
    return shown


def _opening_moves(hand: Hand) -> tuple[tuple[Move, ...], str]:
    if hand.phase == "upcard_offer":
        return (DRAW_DISCARD, PASS), "The upcard is on offer: draw_discard or pass."
    if hand.all_passed:
        return (DRAW_STOCK,), "Everyone passed the upcard: draw_stock."
    return (DRAW_STOCK, DRAW_DISCARD), "Draw first: draw_stock or draw_discard."


def _check_melds(kept: Cards, declared: Melds) -> None:
    if missing := [card for card in chain(*declared) if card not in kept]:
        raise IllegalMove("invalid_melds", f"Not among the cards you keep: {' '.join(missing)}.")
    if twice := repeated(chain(*declared)):
        raise IllegalMove("invalid_melds", f"Melded more than once: {' '.join(twice)}.")
    for meld in declared:
        if not melds.is_meld(meld):
            raise IllegalMove(
                "invalid_melds",
                f"[{' '.join(meld)}] is neither three or four of a rank, "
                "nor three or more in a row of one suit with the ace low.",
            )
