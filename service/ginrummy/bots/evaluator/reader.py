"""What the reader network is told about each card, and what it answers."""

from ginrummy.bots.evaluator.habits import traits
from ginrummy.bots.evaluator.knowledge import TRAIL, Knowledge, discard_in, followed_a_pickup
from ginrummy.bots.evaluator.network import Rows
from ginrummy.engine.solver import ALL_CARDS, above, below, same_ranks

# A card's inputs come in parts, which start here, after the counts of the cards around it.
# The last part is the same for every card.
ITSELF, WE_THREW, THEY_THREW, THEY_THREW_LOWER, SITUATION, INPUTS = 18, 40, 42, 45, 48, 72
# Its answers are log-odds. Of an unseen card: that they hold it, that they hold it unmelded, that
# they hold it and discard it next, and that they would discard it if they drew it.
HELD, LOOSE, DROPPED, UNWANTED = range(4)
# Of any card that they do not hold: that it would go into a meld of theirs, and give them gin.
FITS, GIVES_GIN = 4, 5
# Of their whole hand, as the mean over all cards: that their next draw ends the hand, that it gives
# them gin, that at most two or four cards are unmelded, and that its deadwood is within each step.
ENDS, GOES_GIN, TWO_LOOSE, FOUR_LOOSE, FIRST_STEP = range(6, 11)
DEADWOOD_STEPS = (2, 5, 10, 18, 30)
OUTPUTS = 16

# By card.
_NEXT_TO = tuple(above(1 << card) | below(1 << card) for card in range(52))
_NEXT_BUT_ONE = tuple(above(above(1 << card)) | below(below(1 << card)) for card in range(52))
_MATES = tuple(same_ranks(1 << card) ^ 1 << card for card in range(52))


def points_of(card: int) -> int:
    return min(card % 13 + 1, 10)


def in_reach(known: Knowledge) -> int:
    """The cards that this seat could discard."""
    return known.held if known.has_drawn else known.held | 1 << known.top


def unseen_cards(known: Knowledge) -> int:
    return ALL_CARDS & ~(known.held | known.pile | known.theirs)


def run_partners(pool: int) -> tuple[int, int, int]:
    """The cards that make a run with two of the pool: at its bottom, middle and top."""
    under, over = below(pool), above(pool)
    return under & below(under), under & over, over & above(over)


def run_pairs(card: int, partners: tuple[int, int, int]) -> int:
    """How many pairs make a run with this card, in the pool that gave `partners`."""
    return (partners[0] >> card & 1) + (partners[1] >> card & 1) + (partners[2] >> card & 1)


def set_pairs(card: int, pool: int) -> int:
    mates = (_MATES[card] & pool).bit_count()
    return mates * (mates - 1) // 2


def last_points(trail: int, age: int) -> float:
    card = discard_in(trail, age)
    return points_of(card) / 10 if card >= 0 else 0.9


def describe_cards(known: Knowledge, rows: Rows) -> None:
    """Write a row for each card of the deck."""
    _describe_situation(known, rows)
    _describe_trails(known, rows)
    unseen, ours = unseen_cards(known), in_reach(known)
    could_hold, late = unseen | known.theirs, min(known.turns / 20, 1.6)
    last = 1 << discard_in(known.their_trail, 0) if known.their_trail else 0
    discarded = known.they_discarded & ~known.theirs
    declined = known.they_declined & ~known.they_discarded
    groups = (unseen, known.held, known.theirs, discarded, declined, last)
    possible, of_unseen = run_partners(could_hold), run_partners(unseen)
    of_theirs, near_pickups = run_partners(known.theirs), _within_a_meld_of(known.theirs)
    for card in range(52):
        bit, row = 1 << card, rows[card]
        next_to, next_but_one, mates = _NEXT_TO[card], _NEXT_BUT_ONE[card], _MATES[card]
        for index in range(6):
            row[3 * index] = (groups[index] & next_to).bit_count()
            row[3 * index + 1] = (groups[index] & next_but_one).bit_count()
            row[3 * index + 2] = (groups[index] & mates).bit_count()
        runs, sets = run_pairs(card, possible), set_pairs(card, could_hold)
        wanted = _wanted_for_pickups(bit, known.theirs if bit & near_pickups else 0, could_hold)
        own = (
            1.0 * (ours & bit != 0),
            1.0 * (unseen & bit != 0),
            1.0 * (known.theirs & bit != 0),
            1.0 * (discarded & bit != 0),
            1.0 * (declined & bit != 0),
            1.0 * (known.shown & bit != 0),
            points_of(card) / 10,
            1.0 * (card % 13 >= 9),
            abs(card % 13 - 6) / 6,
            runs / 2,
            sets / 2,
            1.0 * (runs + sets == 0),
            (runs - run_pairs(card, of_unseen)) / 2,
            (sets - set_pairs(card, unseen)) / 2,
            1.0 * (run_pairs(card, of_theirs) + set_pairs(card, known.theirs) > 0),
            wanted[0],
            wanted[1],
            wanted[2],
            wanted[3],
            1.0 * (known.shown & (next_to | mates) != 0),
            late * points_of(card) / 10,
            (unseen & bit != 0) * (runs + sets) / 3,
        )
        for index in range(22):
            row[ITSELF + index] = own[index]


def _describe_situation(known: Knowledge, rows: Rows) -> None:
    unseen, late = unseen_cards(known), min(known.turns / 20, 1.6)
    could_hold, hidden = unseen | known.theirs, known.hand_size - known.theirs.bit_count()
    values = (
        late,
        late * late,
        1.0 * (known.turns == 0),
        hidden / max(unseen.bit_count(), 1),
        (could_hold & above(could_hold) & below(could_hold)).bit_count() / 15,
        last_points(known.their_trail, 0),
        last_points(known.their_trail, 1),
        last_points(known.their_trail, 2),
        min(known.their_pickups / 3, 2.0),
        known.knock_limit / 10,
        (10 - known.hand_size) / 3,
        (known.gin_bonus + known.undercut_bonus) / 50 - 1,
        max(0.0, 1 - known.turns_left / 5),
        max(0.0, 1 - known.their_need / 25),
        max(0.0, 1 - known.need / 40),
    )
    style = traits(known.habits)
    for index in range(15):
        rows[:, SITUATION + index] = values[index]
    for index in range(9):
        rows[:, SITUATION + 15 + index] = style[index]


def _describe_trails(known: Knowledge, rows: Rows) -> None:
    """When each card was discarded, and how lately they threw lower cards than it."""
    rows[:, WE_THREW:SITUATION] = 0
    for age in range(TRAIL):
        theirs, ours = discard_in(known.their_trail, age), discard_in(known.our_trail, age)
        fresh = 0.65**age
        if ours >= 0:
            rows[ours, WE_THREW], rows[ours, WE_THREW + 1] = 2 * fresh, 1 - age / TRAIL
        if theirs >= 0:
            rows[theirs, THEY_THREW], rows[theirs, THEY_THREW + 1] = 2 * fresh, 1 - age / TRAIL
            rows[theirs, THEY_THREW + 2] = followed_a_pickup(known.their_trail, age)
            for rank in range(13):
                more = points_of(rank) - points_of(theirs)
                if more > 0:
                    rows[rank, THEY_THREW_LOWER] += fresh / 2
                    rows[rank, THEY_THREW_LOWER + 1] += fresh * more / 8
                    rows[rank, THEY_THREW_LOWER + 2] += 0.3
    for card in range(13, 52):
        for index in range(THEY_THREW_LOWER, SITUATION):
            rows[card, index] = rows[card % 13, index]


def _within_a_meld_of(cards: int) -> int:
    found = cards
    for _ in range(3):
        found |= above(found) | below(found)
    return found | same_ranks(cards)


def _wanted_for_pickups(
    bit: int, theirs: int, could_hold: int
) -> tuple[float, float, float, float]:
    """A card from the pile was probably taken for a meld. How much do such melds involve `bit`?

    In order: as a partner in a run, in a set, and as a later addition to a run, to a set.
    """
    in_run = in_set = on_run = on_set = 0.0
    rest = theirs
    while rest:
        taken = rest & -rest
        rest ^= taken
        card = taken.bit_length() - 1
        runs, sets = run_pairs(card, run_partners(could_hold)), set_pairs(card, could_hold)
        if runs + sets == 0:
            continue
        if same_ranks(taken) & bit:
            in_set += (sets - set_pairs(card, could_hold & ~bit)) / (runs + sets)
            on_set += set_pairs(card, could_hold & ~bit) / (runs + sets)
        else:
            in_run += (runs - run_pairs(card, run_partners(could_hold & ~bit))) / (runs + sets)
            on_run += _runs_ending_beside(bit, taken, could_hold) / (runs + sets)
    return in_run, in_set, on_run, on_set


def _runs_ending_beside(bit: int, taken: int, could_hold: int) -> int:
    up = above(bit) | above(above(bit)) | above(above(above(bit)))
    down = below(bit) | below(below(bit)) | below(below(below(bit)))
    has_up = up & taken != 0 and (up & could_hold).bit_count() == 3
    return int(has_up) + int(down & taken != 0 and (down & could_hold).bit_count() == 3)
