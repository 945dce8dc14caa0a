"""Which moves are worth a strong player's thought."""

from ginrummy.bots.evaluator.knowledge import Knowledge
from ginrummy.bots.evaluator.reader import points_of
from ginrummy.engine.solver import above, below, meld_makers, same_ranks, solve, unmelded

STALLING_TURNS = 30


def sensible_discards(held: int, allowed: int) -> tuple[int, int, int]:
    """Those that break no meld for nothing; then the least deadwood, and a card that leaves it."""
    deadwood, sets = solve(held)
    loose, least, best, rest = unmelded(held, sets), 1000, -1, allowed
    while rest:
        bit = rest & -rest
        rest ^= bit
        left = solve(held ^ bit)[0]
        if left < least:
            least, best = left, bit.bit_length() - 1
    found, rest = loose & allowed | 1 << best, allowed & ~loose
    while rest:
        bit = rest & -rest
        rest ^= bit
        if solve(held ^ bit)[0] <= max(least + 9, deadwood if loose.bit_count() <= 3 else 0):
            found |= bit
    return found, least, best


def may_be_worth_taking(known: Knowledge) -> bool:
    top, (deadwood, sets) = 1 << known.top, solve(known.held)
    gains = sensible_discards(known.held | top, known.held)[1] < deadwood
    if known.turns >= STALLING_TURNS:
        return gains
    if known.is_offer or meld_makers(known.held) & top or known.turns_left <= 3:
        return True
    loose = unmelded(known.held, sets)
    pairs_up = (same_ranks(loose) | above(loose) | below(loose)) & top != 0
    return gains and points_of(known.top) <= (7 if pairs_up else 5)
