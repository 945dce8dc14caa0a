"""What can be said about some cards without a game."""

from msgspec import Struct

from ginrummy.engine import melds
from ginrummy.engine.cards import POINTS, Card, Cards, repeated
from ginrummy.engine.errors import InvalidSetup
from ginrummy.engine.melds import Melds
from ginrummy.engine.omitted import Omitted
from ginrummy.engine.rules import Rules
from ginrummy.messages import Message


class DiscardChoice(Struct, frozen=True):
    card: Card
    deadwood_points: int
    can_knock: bool


class Analysis(Struct, frozen=True, omit_defaults=True):
    """A full hand also has `gin_cards`. A hand after a draw has `discards`, best first."""

    melds: Melds
    deadwood: Cards
    deadwood_points: int
    gin_cards: Omitted[Cards] = None
    discards: Omitted[tuple[DiscardChoice, ...]] = None
    can_big_gin: Omitted[bool] = None


def analyse(cards: Cards, rules: Rules) -> Analysis:
    if twice := repeated(cards):
        raise InvalidSetup({"cards": Message("cards_repeated", cards=twice)})
    most = rules.hand_size + 1
    if len(cards) > most:
        raise InvalidSetup({"cards": Message("too_many_cards", most=most, cards=cards[most:])})

    best = melds.arrange(cards)
    arranged = best.melds, best.deadwood, best.deadwood_points
    if len(cards) < rules.hand_size:
        return Analysis(*arranged)
    if len(cards) == rules.hand_size:
        return Analysis(*arranged, gin_cards=melds.gin_cards(cards))
    left = melds.deadwood_after_discard(cards)
    return Analysis(
        *arranged,
        discards=tuple(
            DiscardChoice(card, left[card], left[card] <= rules.knock_limit)
            for card in sorted(cards, key=lambda card: (left[card], -POINTS[card]))
        ),
        can_big_gin=rules.big_gin_bonus is not None and best.deadwood_points == 0,
    )
