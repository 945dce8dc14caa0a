"""What the judge network is told about the hand that a move would leave, and what it answers."""

from math import sqrt

from ginrummy.bots.evaluator import reader
from ginrummy.bots.evaluator.habits import traits
from ginrummy.bots.evaluator.knowledge import Knowledge
from ginrummy.bots.evaluator.network import Grid, Rows
from ginrummy.bots.evaluator.odds import (
    COMING,
    DRAWN,
    FITS,
    GIVES_GIN,
    IN_STOCK,
    OFFERED,
    PROMISE,
    SPARE,
    WHOLE_HAND,
    deadwood_within,
    total,
    total_points,
)
from ginrummy.bots.evaluator.reader import points_of, run_pairs, run_partners, set_pairs
from ginrummy.engine.solver import (
    above,
    below,
    highest_points,
    in_runs,
    meld_makers,
    same_ranks,
    solve,
    unmelded,
)

# The inputs come in four parts, which start here. The first is the same for every move.
HAND, LOOSE_CARDS, DRAWS, INPUTS = 47, 76, 90, 116
# For each way of getting to a hand it answers twice, in tens of points: what the hand is expected
# to score, and what that does for winning the game.
DISCARDING, KNOCKING, TAKING, DECLINING = 0, 2, 4, 6
FOR_THE_HAND, FOR_THE_GAME = 0, 1
OUTPUTS = 8
POINTS_A_UNIT = 10


def describe_situation(known: Knowledge, odds: Grid, row: Rows) -> None:
    unseen = reader.unseen_cards(known)
    values = (
        min(known.turns / 20, 1.6),
        1.0 * (known.turns < 2),
        1.0 * known.is_offer,
        1.0 * known.has_drawn,
        min(known.turns_left / 30, 1.2),
        1.0 * (known.turns_left <= 0),
        1.0 * (known.turns_left <= 1),
        1.0 * (known.turns_left <= 2),
        1.0 * (known.turns_left <= 3),
        max(0.0, 1 - known.turns_left / 10),
        total(odds, SPARE, unseen) / 5,
        total_points(odds, SPARE, unseen) / 30,
        total_points(odds, DRAWN, unseen) / 3 - 2,
        known.theirs.bit_count() / 3,
        reader.last_points(known.their_trail, 0),
        known.knock_limit / 10,
        1.0 * (known.knock_limit <= 2),
        known.gin_bonus / 25 - 1,
        known.undercut_bonus / 25 - 1,
        1.0 - known.layoffs,
        (10 - known.hand_size) / 3,
        known.need / 100,
        known.their_need / 100,
        max(0.0, 1 - known.need / 15),
        max(0.0, 1 - known.need / 45),
        max(0.0, 1 - known.their_need / 15),
        max(0.0, 1 - known.their_need / 45),
        8.0 * odds[WHOLE_HAND][reader.ENDS],
        12.0 * odds[WHOLE_HAND][reader.GOES_GIN],
    )
    for index in range(29):
        row[index] = values[index]
    style = traits(known.habits)
    for index in range(9):
        row[29 + index] = style[index]
    for index in range(7):
        row[38 + index] = 1.5 * odds[WHOLE_HAND][reader.TWO_LOOSE + index]
    row[45], row[46] = max(0.0, 1 - known.need / 30), max(0.0, 1 - known.their_need / 30)


def describe_hand(known: Knowledge, kept: int, discard: int, odds: Grid, row: Rows) -> None:
    """`discard` is the position of the card put away, or -1 for the hand as it is before a draw."""
    unseen, (deadwood, sets) = reader.unseen_cards(known), solve(kept)
    loose = unmelded(kept, sets)
    shown = known.shown if known.has_drawn else known.shown | 1 << known.top
    runs, count = in_runs(kept ^ sets), loose.bit_count()
    ends = (above(runs) | below(runs) | same_ranks(sets)) & ~kept
    gone = 1 << discard if discard >= 0 else 0
    fits, gives_gin = total(odds, FITS, gone), total(odds, GIVES_GIN, gone)
    points, outs = highest_points(gone), meld_makers(loose) & unseen
    values = (
        deadwood / 30,
        min(deadwood, 12) / 10,
        min(deadwood, 4) / 4,
        1.0 * (deadwood <= known.knock_limit),
        1.0 * (deadwood <= known.knock_limit) * 2 * deadwood_within(odds, deadwood + 1),
        deadwood_within(odds, deadwood),
        count / 5,
        1.0 * (count == 0),
        1.0 * (count == 1),
        1.0 * (count == 2),
        1.0 * (count == 3),
        1.0 * (count == 4),
        highest_points(loose) / 10,
        (shown & loose).bit_count() / 2,
        (shown & kept).bit_count() / 3,
        (ends & unseen).bit_count() / 3,
        1.0 * (ends & known.theirs != 0),
        3 * total(odds, SPARE, ends & unseen),
        total_points(odds, SPARE, ends & unseen) / 2,
        5 * fits,
        fits * points / 2,
        20 * gives_gin,
        points / 10,
        max(0.0, 1 - points / 5) if gone else 0.0,
        15 * total(odds, COMING, same_ranks(gone) & outs),
        15 * total(odds, COMING, (above(gone) | below(gone)) & outs),
        15 * total(odds, COMING, same_ranks(gone) & ends & unseen),
        total(odds, FITS, (same_ranks(gone) | above(gone) | below(gone)) & loose) * 3,
        1.0 * (discard >= 0 and not known.has_drawn),
    )
    for index in range(29):
        row[HAND + index] = values[index]
    _describe_loose_cards(loose, unseen, odds, row)
    _describe_draws(known, kept, unseen, shown, odds, row)


def _describe_loose_cards(loose: int, unseen: int, odds: Grid, row: Rows) -> None:
    """Junk is a loose card that no single draw would meld with another."""
    junk, safest, safest_junk, least_gin_risk, best_promise = 0, 1.0, 1.0, 1.0, 0.0
    rest, with_loose, without = loose, run_partners(unseen | loose), run_partners(unseen)
    while rest:
        bit = rest & -rest
        rest ^= bit
        card = bit.bit_length() - 1
        safest = min(safest, odds[FITS][card])
        least_gin_risk = min(least_gin_risk, odds[GIVES_GIN][card])
        ways = run_pairs(card, with_loose) + set_pairs(card, unseen | loose)
        if ways == run_pairs(card, without) + set_pairs(card, unseen):
            junk |= bit
            safest_junk = min(safest_junk, odds[FITS][card])
            best_promise = max(best_promise, odds[PROMISE][card])
    values = (
        junk.bit_count() / 3,
        1.0 * (junk == 0),
        highest_points(junk) / 10,
        (total_points(odds, FITS, loose) - total_points(odds, FITS, junk)) / 3,
        total_points(odds, FITS, junk) / 3,
        2 * total(odds, FITS, loose),
        3 * total(odds, FITS, junk),
        10 * total(odds, GIVES_GIN, loose),
        5 * safest if loose else 0.0,
        5 * safest_junk if junk else 0.0,
        20 * least_gin_risk if loose else 0.0,
        20 * total(odds, PROMISE, loose),
        30 * total(odds, PROMISE, junk),
        60 * best_promise,
    )
    for index in range(14):
        row[LOOSE_CARDS + index] = values[index]


def _describe_draws(
    known: Knowledge, kept: int, unseen: int, shown: int, odds: Grid, row: Rows
) -> None:
    """What the next card could do, and the one after it, by the chance that each comes."""
    deadwood, sets = solve(kept)
    loose = unmelded(kept, sets)
    count, highest, makers = loose.bit_count(), highest_points(loose), meld_makers(kept) & unseen
    points = knocks = low = gin_in_two = near_in_two = further = 0.0
    helped = outs = new_melds = gins = 0
    rest = makers
    while rest:
        bit = rest & -rest
        rest ^= bit
        with_draw, new_sets = solve(kept | bit)
        still_loose = unmelded(kept | bit, new_sets)
        if still_loose & bit:
            continue
        chance, left = odds[COMING][bit.bit_length() - 1], still_loose.bit_count()
        after = with_draw - highest_points(still_loose)
        helped, outs = helped | loose & ~still_loose, outs | bit
        new_melds, gins = new_melds | bit * (count - left >= 2), gins | bit * (left <= 1)
        points += chance * (deadwood - after)
        knocks += chance * (after <= known.knock_limit)
        low += chance * max(0.0, 1 - after / 8)
        next_outs = meld_makers(kept | bit if left == 2 else still_loose) & unseen & ~bit
        both = chance * total(odds, COMING, next_outs)
        gin_in_two += both * (2 <= left <= 4)
        near_in_two += both * (left == 5 or (left == 7 and count - left >= 2))
        further += both * (left > 5)

    swaps = knocking_swaps = 0.0
    rest = unseen & ~outs
    while rest:
        card = (rest & -rest).bit_length() - 1
        rest &= rest - 1
        gain = max(highest - points_of(card), 0)
        swaps += odds[DRAWN][card] * gain
        knocking_swaps += odds[DRAWN][card] * (deadwood - gain <= known.knock_limit < deadwood)
    given_away = same_ranks(shown) | above(shown) | below(shown)
    let_go = same_ranks(known.we_discarded) | above(known.we_discarded) | below(known.we_discarded)
    values = (
        points / 3,
        4 * total(odds, COMING, outs),
        5 * total(odds, COMING, new_melds),
        3 * sqrt(total(odds, COMING, new_melds)),
        8 * total(odds, COMING, gins),
        3 * sqrt(total(odds, COMING, gins)),
        5 * knocks,
        8 * low,
        30 * gin_in_two,
        6 * sqrt(gin_in_two),
        25 * near_in_two,
        15 * further,
        total(odds, IN_STOCK, outs) / 4,
        total(odds, IN_STOCK, new_melds) / 3,
        total(odds, IN_STOCK, gins) / 2,
        2 * total(odds, SPARE, new_melds),
        2 * total(odds, SPARE, gins),
        15 * total(odds, OFFERED, gins),
        15 * total(odds, OFFERED, outs & given_away),
        15 * total(odds, OFFERED, outs & let_go),
        2 * total(odds, FITS, new_melds | gins),
        helped.bit_count() / 4,
        (loose & ~helped).bit_count() / 4,
        highest_points(loose & ~helped) / 10,
        swaps / 3,
        4 * knocking_swaps,
    )
    for index in range(26):
        row[DRAWS + index] = values[index]
