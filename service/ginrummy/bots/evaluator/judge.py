"""What the judge network is told about the hand that a move would leave, and what it answers."""

from math import exp, sqrt

from ginrummy.bots.evaluator import reader
from ginrummy.bots.evaluator.habits import traits
from ginrummy.bots.evaluator.knowledge import Knowledge
from ginrummy.bots.evaluator.network import Rows
from ginrummy.bots.evaluator.reader import points_of, run_pairs, set_pairs
from ginrummy.engine.solver import (
    ALL_CARDS,
    above,
    below,
    highest_points,
    in_runs,
    meld_makers,
    same_ranks,
    solve,
    unmelded,
)

INPUTS = 88
SITUATION = 38  # the first inputs, which are the same for every move
# For each way of getting to a hand it answers twice, in tens of points: what the hand is expected
# to score, and what that does for winning the game.
DISCARDING, KNOCKING, TAKING, DECLINING = 0, 2, 4, 6
FOR_THE_HAND, FOR_THE_GAME = 0, 1
OUTPUTS = 8
POINTS_A_UNIT = 10
# Rows of `odds`, by card. Of an unseen card, then of one of ours.
IN_STOCK, SPARE, FITS, GIVES_GIN = range(4)


def _chance(log_odds: float) -> float:
    return 1 / (1 + exp(-log_odds))


def describe_situation(known: Knowledge, answers: Rows, odds: Rows, row: Rows) -> None:
    """Turn the reader's answers into `odds`, and write the inputs that every move shares."""
    unseen, ours = reader.unseen_cards(known), reader.in_reach(known)
    index, cards = 0, unseen | ours
    in_stock = loose = loose_points = held_points = 0.0
    while cards:
        card = (cards & -cards).bit_length() - 1
        cards &= cards - 1
        if ours >> card & 1:
            odds[FITS, card] = _chance(answers[index, reader.FITS])
            odds[GIVES_GIN, card] = _chance(answers[index, reader.GIVES_GIN])
        else:
            held, spare = (
                _chance(answers[index, reader.HELD]),
                _chance(answers[index, reader.LOOSE]),
            )
            odds[IN_STOCK, card], odds[SPARE, card] = 1 - held, spare
            in_stock, held_points = in_stock + 1 - held, held_points + held * points_of(card)
            loose, loose_points = loose + spare, loose_points + spare * points_of(card)
        index += 1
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
        loose / 5,
        loose_points / 30,
        held_points / 60,
        in_stock / 30,
        known.theirs.bit_count() / 3,
        points_of(known.their_last) / 10 if known.their_last >= 0 else 0.9,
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
        max(0.0, 1 - loose_points / 20),
    )
    for index in range(29):
        row[index] = values[index]
    style = traits(known.habits)
    for index in range(9):
        row[29 + index] = style[index]


def describe_hand(known: Knowledge, kept: int, discard: int, odds: Rows, row: Rows) -> None:
    """`discard` is the position of the card put away, or -1 for the hand as it is before a draw."""
    unseen, (deadwood, sets) = reader.unseen_cards(known), solve(kept)
    loose = unmelded(kept, sets)
    shown = known.shown if known.has_drawn else known.shown | 1 << known.top
    runs, count = in_runs(kept ^ sets), loose.bit_count()
    ends = (above(runs) | below(runs) | same_ranks(sets)) & ~kept
    fits = odds[FITS, discard] if discard >= 0 else 0.0
    points = points_of(discard) if discard >= 0 else 0
    bait = (
        same_ranks(1 << discard) | above(1 << discard) | below(1 << discard) if discard >= 0 else 0
    )
    values = (
        deadwood / 30,
        min(deadwood, 12) / 10,
        min(deadwood, 4) / 4,
        1.0 * (deadwood <= known.knock_limit),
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
        5.0 * fits,
        fits * points / 2,
        20.0 * odds[GIVES_GIN, discard] if discard >= 0 else 0.0,
        points / 10,
        max(0.0, 1 - points / 5) if discard >= 0 else 0.0,
        (bait & meld_makers(loose) & unseen).bit_count() / 2,
        1.0 * (discard >= 0 and not known.has_drawn),
    )
    for index in range(22):
        row[SITUATION + index] = values[index]
    _describe_loose_cards(kept, loose, unseen, odds, row)
    _describe_draws(known, kept, unseen, shown, odds, row)


def _describe_loose_cards(kept: int, loose: int, unseen: int, odds: Rows, row: Rows) -> None:
    junk = junk_points = ways = layoffs = risk = gin_risk = 0.0
    safest = easiest_shed = 1.0
    rest = loose
    while rest:
        bit = rest & -rest
        rest ^= bit
        card, fits = bit.bit_length() - 1, 1.0 * odds[FITS, bit.bit_length() - 1]
        from_nothing = run_pairs(bit, unseen) + set_pairs(bit, unseen)
        with_a_partner = (
            run_pairs(bit, unseen | loose) + set_pairs(bit, unseen | loose) - from_nothing
        )
        ways += from_nothing
        layoffs, risk = layoffs + fits * points_of(card), risk + fits
        gin_risk, safest = gin_risk + odds[GIVES_GIN, card], min(safest, fits)
        if with_a_partner == 0:
            junk, junk_points = junk + 1, junk_points + points_of(card)
            easiest_shed = min(easiest_shed, fits)
    values = (
        junk / 3,
        junk_points / 20,
        ways / 10,
        layoffs / 4,
        2 * risk,
        10 * gin_risk,
        5 * safest if loose else 0.0,
        5 * easiest_shed if junk else 0.0,
        1.0 * (junk == 0),
    )
    for index in range(9):
        row[SITUATION + 22 + index] = values[index]


def _describe_draws(
    known: Knowledge, kept: int, unseen: int, shown: int, odds: Rows, row: Rows
) -> None:
    """Counts of cards are weighted by the chance that each is in the stock, or spare with them."""
    deadwood, sets = solve(kept)
    loose = unmelded(kept, sets)
    count, highest = loose.bit_count(), highest_points(loose)
    given_away = same_ranks(shown) | above(shown) | below(shown)
    let_go = same_ranks(known.we_discarded) | above(known.we_discarded) | below(known.we_discarded)
    points = melds = new_melds = gins = knocks = near_gins = further = low = 0.0
    spare_melds = spare_new_melds = spare_gins = obvious = lured = 0.0
    helped, rest = 0, meld_makers(kept) & unseen
    while rest:
        bit = rest & -rest
        rest ^= bit
        with_draw, new_sets = solve(kept | bit)
        still_loose = unmelded(kept | bit, new_sets)
        if still_loose & bit:
            continue
        card, left = bit.bit_length() - 1, still_loose.bit_count()
        chance, spare = odds[IN_STOCK, card], odds[SPARE, card]
        after, is_new = with_draw - highest_points(still_loose), count - left >= 2
        helped |= loose & ~still_loose
        points += chance * (deadwood - after)
        melds, new_melds = melds + chance, new_melds + chance * is_new
        gins, knocks = gins + chance * (left <= 1), knocks + chance * (after <= known.knock_limit)
        low += chance * max(0.0, 1 - after / 8)
        spare_melds, spare_new_melds = spare_melds + spare, spare_new_melds + spare * is_new
        spare_gins += spare * (left <= 1)
        obvious, lured = (
            obvious + spare * (given_away & bit != 0),
            lured + spare * (let_go & bit != 0),
        )
        pair_outs = meld_makers(still_loose) & unseen & ~bit
        if left == 2:
            near_gins += chance * (meld_makers(kept | bit) & unseen).bit_count()
        elif left == 3:
            near_gins += chance * pair_outs.bit_count()
        elif left > 3:
            further += chance * pair_outs.bit_count() * (1 + is_new)

    swaps = knocking_swaps = 0.0
    rest = unseen & ~meld_makers(kept) & ALL_CARDS
    while rest:
        card = (rest & -rest).bit_length() - 1
        rest &= rest - 1
        gain = max(highest - points_of(card), 0)
        swaps += odds[IN_STOCK, card] * gain
        knocking_swaps += odds[IN_STOCK, card] * (deadwood - gain <= known.knock_limit < deadwood)
    values = (
        points / 50,
        melds / 4,
        new_melds / 3,
        sqrt(new_melds),
        gins / 2,
        sqrt(gins),
        knocks / 3,
        low / 2,
        near_gins / 10,
        further / 15,
        1.0 * spare_melds,
        2.0 * spare_new_melds,
        2.0 * spare_gins,
        2.0 * obvious,
        2.0 * lured,
        helped.bit_count() / 4,
        (loose & ~helped).bit_count() / 4,
        swaps / 60,
        knocking_swaps / 6,
    )
    for index in range(19):
        row[SITUATION + 31 + index] = values[index]
