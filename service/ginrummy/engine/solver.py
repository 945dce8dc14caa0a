"""Exact deadwood on hands held as 52-bit integers: bit n stands for DECK[n].

Once the sets are chosen, each suit's best runs are a table look-up, and a hand allows few
choices of sets. Trying them all gives the true minimum.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import product

from ginrummy.engine.cards import DECK, Card, Cards

BIT = {card: 1 << position for position, card in enumerate(DECK)}
ALL_CARDS = (1 << 52) - 1
ACES = 1 | 1 << 13 | 1 << 26 | 1 << 39
KINGS = ACES << 12
_SUIT = (1 << 13) - 1
_NOT_ACES = ALL_CARDS ^ ACES
_NOT_KINGS = ALL_CARDS ^ KINGS
_bit_of = BIT.__getitem__


def mask_of(cards: Iterable[Card]) -> int:
    return sum(map(_bit_of, cards))


def bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest
        mask ^= lowest


def cards_of(mask: int) -> Cards:
    cards = []
    while mask:
        lowest = mask & -mask
        cards.append(DECK[lowest.bit_length() - 1])
        mask ^= lowest
    return tuple(cards)


def above(mask: int) -> int:
    """The next card up in the same suit, for each card that has one."""
    return (mask & _NOT_KINGS) << 1


def below(mask: int) -> int:
    return (mask & _NOT_ACES) >> 1


def same_ranks(mask: int) -> int:
    """All four cards of every rank in the mask."""
    return ((mask | mask >> 13 | mask >> 26 | mask >> 39) & _SUIT) * ACES


def in_runs(mask: int) -> int:
    """The cards that lie in a run of three or more."""
    middles = mask & (mask & _NOT_KINGS) << 1 & (mask & _NOT_ACES) >> 1
    return middles | middles << 1 | middles >> 1


def meld_makers(mask: int) -> int:
    """The cards outside the mask that would form a meld with two cards inside it."""
    c, d, h, s = by_suit(mask)
    pairs = (c | d) & (h | s) | c & d | h & s
    up, down = above(mask), below(mask)
    return (pairs * ACES | up & down | above(up & mask) | below(down & mask)) & ~mask


def by_suit(mask: int) -> tuple[int, int, int, int]:
    return mask & _SUIT, mask >> 13 & _SUIT, mask >> 26 & _SUIT, mask >> 39


def _suit_points() -> list[int]:
    table = [0]
    for rank in range(13):
        table += [total + min(rank + 1, 10) for total in table]
    return table


_SUIT_POINTS = _suit_points()
_OUTSIDE_RUNS = [_SUIT_POINTS[suit ^ in_runs(suit)] for suit in range(_SUIT + 1)]


@lru_cache(maxsize=8192)
def _set_choices(candidates: int) -> tuple[tuple[int, int, int, int, int], ...]:
    """Every non-empty way to take sets from cards whose ranks are all held three or four times.

    Each is its mask, then its clubs, diamonds, hearts and spades.
    """
    by_rank = []
    for ace_or_higher in bits(same_ranks(candidates) & _SUIT):
        held = candidates & ace_or_higher * ACES
        threes = [held ^ card for card in bits(held)] if held.bit_count() == 4 else []
        by_rank.append([0, held, *threes])
    return tuple((sets, *by_suit(sets)) for sets in map(sum, product(*by_rank)) if sets)


def solve(mask: int) -> tuple[int, int]:
    """Return the least deadwood points, and the cards that go into sets to reach it."""
    table = _OUTSIDE_RUNS
    # This is by_suit without the call, and by halves: CPython is quicker below 30 bits.
    low, high = mask & 0x3FFFFFF, mask >> 26
    c, d = low & 0x1FFF, low >> 13
    h, s = high & 0x1FFF, high >> 13
    best, best_sets = table[c] + table[d] + table[h] + table[s], 0
    if ranks := c & d & (h | s) | h & s & (c | d):
        for sets, clubs, diamonds, hearts, spades in _set_choices(mask & ranks * ACES):
            total = table[c ^ clubs] + table[d ^ diamonds] + table[h ^ hearts] + table[s ^ spades]
            if total < best:
                best, best_sets = total, sets
    return best, best_sets


def unmelded(mask: int, sets: int) -> int:
    """The deadwood cards, given the cards in sets."""
    rest = mask ^ sets
    return rest ^ in_runs(rest)


def best_set_choices(mask: int) -> list[int]:
    """Every choice of sets that reaches the least deadwood."""
    least = solve(mask)[0]
    c, d, h, s = by_suit(mask)
    ranks = c & d & (h | s) | h & s & (c | d)
    choices = [0, *(choice[0] for choice in _set_choices(mask & ranks * ACES))]
    return [
        sets
        for sets in choices
        if sum(_OUTSIDE_RUNS[suit] for suit in by_suit(mask ^ sets)) == least
    ]


def split_into_melds(mask: int, sets: int) -> list[int]:
    """The melds of a hand, one mask each, given the cards in sets."""
    melds = []
    runs = in_runs(mask ^ sets)
    while runs:
        run = runs & -runs
        while (longer := run | above(run) & runs) != run:
            run = longer
        melds.append(run)
        runs ^= run
    while sets:
        melds.append(sets & same_ranks(sets & -sets))
        sets ^= melds[-1]
    return melds


def highest_points(mask: int) -> int:
    """The points of the dearest card, or 0 if there is none."""
    return min(((mask | mask >> 13 | mask >> 26 | mask >> 39) & _SUIT).bit_length(), 10)
