"""What a viewer may know. Replies, streams, bots, hints and webhooks all come through here.

A view is built field by field from what is allowed, never by copying the game and blanking it.
"""

from msgspec import Struct

from ginrummy.engine.cards import Card, Cards
from ginrummy.engine.events import DrewStock, Event, Fact, HandDealt, SecretDeal, SecretDraw
from ginrummy.engine.legality import legal_moves
from ginrummy.engine.melds import Melds, arrange, knock_cards
from ginrummy.engine.moves import Move
from ginrummy.engine.rules import Rules
from ginrummy.engine.state import Column, Game, HandResult, Knock, Phase, Standing, Status

Columns = tuple[Column, ...]


class OwnHand(Struct, frozen=True):
    """The viewer's cards, arranged for the least deadwood. `drawn` is this turn's card.

    A knock with one of `gin_discards` is gin.
    """

    seat: int
    cards: Cards
    melds: Melds
    deadwood: Cards
    deadwood_points: int
    drawn: Card | None
    gin_discards: Cards = ()


class View(Struct, frozen=True):
    """A game as one seat, or the public, sees it. `standings` to `card_counts` are by seat."""

    status: Status
    rules: Rules
    standings: tuple[Standing, ...]
    totals: tuple[int, ...]
    card_counts: tuple[int, ...]
    hand_number: int
    dealer: int | None
    turn: int | None
    phase: Phase | None
    knock_limit: int
    doubled: bool
    stock_count: int
    discard_pile: Cards
    you: OwnHand | None
    legal_moves: tuple[Move, ...]
    last_hand: HandResult | None
    winner: int | None
    knock: Knock | None = None
    columns: Columns = ()  # only Hollywood has them


def _gin_discards(cards: Cards, moves: tuple[Move, ...]) -> Cards:
    knocks = [move.card for move in moves if move.type == "knock"]
    return tuple(card for card in knock_cards(cards, 0) if card in knocks) if knocks else ()


def view_for(game: Game, seat: int | None) -> View:
    """The view of a seat, or with None the public's."""
    hand, turn = game.hand, game.turn
    you, moves = None, legal_moves(game, seat)
    if seat is not None:
        cards = hand.cards[seat] if hand else ()
        best = arrange(cards)
        drawn = hand.drawn if hand and turn == seat else None
        gins = _gin_discards(cards, moves)
        you = OwnHand(seat, cards, best.melds, best.deadwood, best.deadwood_points, drawn, gins)
    # Some by position, because Python passes a long list of keywords slowly.
    return View(
        game.status,
        game.rules,
        game.standings,
        game.sheet.totals,
        card_counts=tuple(map(len, hand.cards)) if hand else (0,) * len(game.standings),
        hand_number=hand.number if hand else 0,
        dealer=hand.dealer if hand else None,
        turn=turn,
        phase=hand.phase if hand and turn is not None else None,
        knock_limit=hand.knock_limit if hand else game.rules.knock_limit,
        doubled=hand.doubled if hand else False,
        stock_count=len(hand.stock) if hand else 0,
        discard_pile=hand.discards if hand else (),
        you=you,
        legal_moves=moves,
        last_hand=game.last_hand,
        winner=game.ending.winner if game.ending else None,
        knock=hand.knock if hand and turn is not None else None,
        columns=game.sheet.columns if game.rules.columns > 1 else (),
    )


def event_for(fact: Fact, seat: int | None) -> Event:
    if isinstance(fact, SecretDraw):
        return DrewStock(fact.seat, fact.card if fact.seat == seat else None)
    if isinstance(fact, SecretDeal):
        cards = None if seat is None else fact.held_by(seat)
        upcard = fact.upcard if fact.dealt_to in (None, seat) else None
        return HandDealt(fact.hand_number, fact.dealer, upcard, cards)
    return fact
