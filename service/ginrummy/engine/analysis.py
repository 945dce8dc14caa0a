"""What can be said about some cards without a game."""

from msgspec import Struct

from ginrummy.engine import melds
from ginrummy.engine.cards import POINTS, Card, Cards, repeated
from ginrummy.engine.errors import InvalidSetup
from ginrummy.engine.melds import Melds
from ginrummy.engine.rules import Rules


class DiscardChoice(Struct, frozen=True):
    card: Card
    deadwood_points: int
    can_knock: bool


class Analysis(Struct, frozen=True, omit_defaults=True):
    melds: Melds
    deadwood: Cards
    deadwood_points: int
    gin_cards: Cards | None = None  # for a full hand
    discards: tuple[DiscardChoice, ...] | None = None  # for a hand after a draw
    can_big_gin: bool | None = None  # likewise


def analyse(cards: Cards, rules: Rules) -> Analysis:
    if twice := repeated(cards):
        raise InvalidSetup({"cards": f"Named more than once: {' '.join(twice)}."})
    most = rules.hand_size + 1
    if len(cards) > most:
        extra = " ".join(cards[most:])
        raise InvalidSetup({"cards": f"A hand holds {most} cards at most; too many: {extra}."})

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
