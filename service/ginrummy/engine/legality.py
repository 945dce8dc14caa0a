"""Which moves the rules allow: the list for a viewer, and the reason for a refusal."""

from itertools import chain
from typing import assert_never

from ginrummy.engine import melds
from ginrummy.engine.cards import Card, Cards, in_order, repeated
from ginrummy.engine.errors import IllegalMove
from ginrummy.engine.melds import Arrangement, Melds
from ginrummy.engine.moves import BIG_GIN, DISCARD, DRAW_DISCARD, DRAW_STOCK, KNOCK, PASS, Move
from ginrummy.engine.rules import Rules
from ginrummy.engine.showdown import Defence, best_defence
from ginrummy.engine.state import Game, Hand, Knock
from ginrummy.messages import Message

_UPCARD_OFFER = (DRAW_DISCARD, PASS), Message("answer_the_upcard_offer")
_LAST_DISCARD_OFFER = (DRAW_DISCARD, PASS), Message("answer_the_last_discard_offer")
_STOCK_ONLY = (DRAW_STOCK,), Message("draw_from_the_stock")
_EITHER_PILE = (DRAW_STOCK, DRAW_DISCARD), Message("draw_first")


def legal_moves(game: Game, seat: int | None) -> tuple[Move, ...]:
    """Every move that the seat may make now, except resigning. Of layoffs, only the best."""
    hand = game.hand
    if hand is None or game.ending or seat != hand.turn:
        return ()
    match hand.phase:
        case "upcard_offer" | "draw":
            return _opening_moves(hand)[0]
        case "discard":
            return _closing_moves(game, hand)
        case "layoff":
            assert hand.knock is not None
            best = best_defence(game.rules, hand.cards[hand.turn], hand.knock)
            return (Move("lay_off", None, best.own.melds, best.layoffs),)
        case _:
            assert_never(hand.phase)


def is_a_choice(moves: tuple[Move, ...]) -> bool:
    """Whether these legal moves leave anything to decide. A listed layoff stands for its parts."""
    return len(moves) > 1 or any(move.layoffs or move.melds for move in moves)


def _closing_moves(game: Game, hand: Hand) -> tuple[Move, ...]:
    cards = hand.cards[hand.turn]
    kept = hand.drawn if hand.took_discard else None
    moves = [] if _must_knock(hand) else [DISCARD[card] for card in cards if card != kept]
    if knocks := melds.knock_cards(cards, hand.knock_limit):
        moves += [KNOCK[card] for card in knocks if card != kept]
    if game.rules.big_gin_bonus is not None and melds.least_deadwood(cards) == 0:
        moves.append(BIG_GIN)
    return tuple(moves)


def check_turn(game: Game, hand: Hand, seat: int, move: Move) -> None:
    """Refuse a move that is out of turn or phase, or that names a card it may not."""
    if move.type == "lay_off" and hand.phase != "layoff":
        if not game.rules.choose_layoffs:
            raise IllegalMove("move_not_in_rules", Message("layoffs_are_automatic"))
        raise IllegalMove("wrong_phase", Message("no_knock_to_lay_off_on"))
    if seat != hand.turn:
        raise IllegalMove("not_your_turn", Message("not_your_turn", turn=hand.turn, seat=seat))
    if move.type == "big_gin" and game.rules.big_gin_bonus is None:
        raise IllegalMove("move_not_in_rules", Message("no_big_gin"))
    match hand.phase:
        case "upcard_offer" | "draw":
            allowed, advice = _opening_moves(hand)
            if move not in allowed:
                raise IllegalMove("wrong_phase", Message(advice.code, type=move.type))
        case "discard":
            _check_closing_move(hand, move)
        case "layoff":
            if move.type != "lay_off":
                raise IllegalMove("wrong_phase", Message("must_lay_off"))
        case _:
            assert_never(hand.phase)


def _check_closing_move(hand: Hand, move: Move) -> None:
    if move.type not in ("discard", "knock", "big_gin"):
        raise IllegalMove("wrong_phase", Message("drawn_already"))
    if move.type == "discard" and _must_knock(hand):
        raise IllegalMove("wrong_phase", Message("must_knock"))
    if move.card is not None and move.card not in hand.cards[hand.turn]:
        raise IllegalMove("card_not_in_hand", Message("card_not_in_hand", card=move.card))
    if hand.took_discard and move.card and move.card == hand.drawn:
        message = Message("cannot_discard_drawn_card", card=move.card)
        raise IllegalMove("cannot_discard_drawn_card", message)


def could_knock_by_taking(hand: Hand) -> bool:
    """Whether the seat on turn could take the top discard and then knock."""
    top = hand.discards[-1]
    cards = melds.knock_cards((*hand.cards[hand.turn], top), hand.knock_limit)
    return any(card != top for card in cards)


def check_knock(kept: Cards, card: Card | None, declared: Melds | None, limit: int) -> Arrangement:
    """Return what the knocker shows, or refuse the knock. Big gin has no `card`."""
    if declared is None:
        shown = melds.arrange_for_knock(kept, card)
    else:
        _check_melds(kept, declared)
        shown = melds.arrange_as_declared(kept, declared)
    if shown.deadwood_points > limit:
        deadwood = shown.deadwood_points
        raise IllegalMove(
            "deadwood_too_high",
            Message("knock_too_high", card=card, deadwood=deadwood, limit=limit)
            if card
            else Message("big_gin_too_high", deadwood=deadwood, limit=limit),
        )
    return shown


def check_lay_off(rules: Rules, cards: Cards, knock: Knock, move: Move) -> Defence:
    """Return what the defender shows, or refuse the declaration."""
    layoffs, declared = move.layoffs or (), move.melds or ()
    _check_melds(cards, declared)
    if missing := tuple(card for card in layoffs if card not in cards):
        raise IllegalMove("invalid_layoffs", Message("layoffs_not_held", cards=missing))
    if twice := repeated(chain(layoffs, *declared)):
        raise IllegalMove("invalid_layoffs", Message("layoffs_repeated", cards=twice))
    if layoffs and not rules.layoffs:
        raise IllegalMove("invalid_layoffs", Message("no_layoffs_in_rules"))
    if misfits := in_order(set(layoffs).difference(melds.places_on(knock.melds, layoffs))):
        raise IllegalMove("invalid_layoffs", Message("layoffs_fit_no_meld", cards=misfits))
    kept = tuple(card for card in cards if card not in layoffs)
    return Defence(in_order(layoffs), melds.arrange_as_declared(kept, declared))


def _must_knock(hand: Hand) -> bool:
    """Only `last_discard_knock` lets a seat take a discard once the stock is out."""
    return hand.took_discard and hand.stock_is_out


def _opening_moves(hand: Hand) -> tuple[tuple[Move, ...], Message]:
    if hand.phase == "upcard_offer":
        return _UPCARD_OFFER
    if hand.stock_is_out:
        return _LAST_DISCARD_OFFER
    return _STOCK_ONLY if hand.all_passed else _EITHER_PILE


def _check_melds(kept: Cards, declared: Melds) -> None:
    if missing := tuple(card for card in chain(*declared) if card not in kept):
        raise IllegalMove("invalid_melds", Message("meld_cards_not_held", cards=missing))
    if twice := repeated(chain(*declared)):
        raise IllegalMove("invalid_melds", Message("meld_cards_repeated", cards=twice))
    for meld in declared:
        if not melds.is_meld(meld):
            raise IllegalMove("invalid_melds", Message("not_a_meld", cards=meld))
