"""Cards: their two-letter names, their points, and the spellings that input may use."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, NewType

from msgspec import Meta

from ginrummy.engine.errors import Malformed
from ginrummy.messages import Message

Card = NewType("Card", Annotated[str, Meta(title="Card")])
Cards = tuple[Card, ...]

RANKS = "A23456789TJQK"
SUITS = "CDHS"
DECK: Cards = tuple(Card(rank + suit) for suit in SUITS for rank in RANKS)
POINTS = {card: min(RANKS.index(card[0]) + 1, 10) for card in DECK}

_POSITION = {card: position for position, card in enumerate(DECK)}
_RANK_WORDS = (
    *("ace", "two", "three", "four", "five", "six", "seven"),
    *("eight", "nine", "ten", "jack", "queen", "king"),
)
_SUIT_WORDS = {"C": "club", "D": "diamond", "H": "heart", "S": "spade"}
_SUIT_SIGNS = {"C": "♣♧", "D": "♦♢", "H": "♥♡", "S": "♠♤"}
_WITHOUT_VARIATION_SELECTORS = dict.fromkeys(range(0xFE00, 0xFE10))


def _spellings(card: Card) -> Iterable[str]:
    rank, suit = card[0], card[1]
    short_ranks = ("t", "10", "0") if rank == "T" else (rank.lower(),)
    for short in short_ranks:
        for sign in suit.lower() + _SUIT_SIGNS[suit]:
            yield from (short + sign, sign + short)
    for name in (*short_ranks, _RANK_WORDS[RANKS.index(rank)]):
        yield from (f"{name} of {_SUIT_WORDS[suit]}", f"{name} of {_SUIT_WORDS[suit]}s")


_BY_SPELLING = {spelling: card for card in DECK for spelling in _spellings(card)}


def parse_card(text: str) -> Card:
    """Read `TH`, `10h`, `♥10` or `ten of hearts`. Raise ValueError for anything else."""
    spelling = " ".join(text.translate(_WITHOUT_VARIATION_SELECTORS).lower().split())
    if card := _BY_SPELLING.get(spelling):
        return card
    raise Malformed("card", Message("not_a_card", text=text[:40]))


def in_order(cards: Iterable[Card]) -> Cards:
    """Sort by suit, then rank."""
    return tuple(sorted(cards, key=_POSITION.__getitem__))


def points(cards: Iterable[Card]) -> int:
    return sum(map(POINTS.__getitem__, cards))


def repeated(cards: Iterable[Card]) -> Cards:
    return tuple(card for card, count in Counter(cards).items() if count > 1)
