"""Where the unseen cards probably are. Lists are indexed like DECK."""

from itertools import combinations
from math import exp

from ginrummy.bots.memory import Memory
from ginrummy.bots.style import Inference
from ginrummy.engine.cards import DECK, POINTS
from ginrummy.engine.solver import above, below, same_ranks

VALUE = [POINTS[card] for card in DECK]
_HEIGHT = [(value - 6.5) / 3.5 for value in VALUE]
_DRAWS = 25  # chances are scaled to about one for each live card, so they read as counts


def _partners(card: int) -> list[tuple[int, int]]:
    rank = card % 13
    in_sets = combinations((other for other in range(rank, 52, 13) if other != card), 2)
    steps = ((-2, -1), (-1, 1), (1, 2))
    return [*in_sets, *((card + a, card + b) for a, b in steps if rank + a >= 0 and rank + b < 13)]


PARTNERS = [_partners(card) for card in range(52)]  # the pairs that make a meld with each card


def positions(mask: int) -> list[int]:
    found = []
    while mask:
        found.append(top := mask.bit_length() - 1)
        mask ^= 1 << top
    return found


class Odds:
    """For the cards in `mine`: `fit`, that the rival could meld one; `promise`, that we will."""

    def __init__(
        self, mine: int, unseen: int, hand_size: int, lateness: float, memory: Memory, by: Inference
    ) -> None:
        self.unseen = unseen
        cards = positions(unseen)
        held = _rival_holds(cards, unseen, hand_size, lateness, memory, by)

        self.coming = coming = [0.0] * 52
        stay, shed = by.held_cards_stay_held, by.high_cards_get_discarded
        for card in cards:
            coming[card] = (1 - held[card] * stay) * (1 + shed * _HEIGHT[card])
        scale = _DRAWS / (sum(coming) or 1)
        for card in cards:
            coming[card] *= scale

        self.fit, self.promise = [0.0] * 52, [0.0] * 52
        for card in positions(mine):
            useless, promise = 1.0, 0.0
            for a, b in PARTNERS[card]:
                useless *= 1 - held[a] * held[b]
                promise += coming[a] * coming[b]
            self.fit[card], self.promise[card] = 1 - useless, promise


def _rival_holds(
    cards: list[int], unseen: int, hand_size: int, lateness: float, memory: Memory, by: Inference
) -> list[float]:
    held = [0.0] * 52
    tilt = by.high_card_late * lateness
    for card in cards:
        held[card] = exp(tilt * _HEIGHT[card])
    discarded, declined = memory.rival_discarded, memory.rival_declined
    for related, weight in (
        (same_ranks(discarded), by.discarded_rank),
        (above(discarded) | below(discarded), by.discarded_neighbour),
        (above(above(discarded)) | below(below(discarded)), by.discarded_second_neighbour),
        (same_ranks(declined), by.declined_rank),
        (above(declined) | below(declined), by.declined_neighbour),
    ):
        factor = exp(weight)
        for card in positions(related & unseen):
            held[card] *= factor

    known = positions(memory.rival_holds)
    scale = (hand_size - len(known)) / (sum(held) or 1)
    for card in cards:
        chance = held[card] * scale
        held[card] = chance if chance < 0.9 else 0.9
    for card in known:
        held[card] = 1.0

    # A card from the pile was probably taken for a meld: share that belief among its partners.
    for card in reversed(known):
        chances = [held[a] * held[b] for a, b in PARTNERS[card]]
        if max(chances) < 1:
            trust = by.pickup_trust / (sum(chances) + exp(by.idle_pickup))
            for pair, chance in zip(PARTNERS[card], chances, strict=True):
                for partner in pair:
                    held[partner] += trust * chance * (1 - held[partner])
    return held
