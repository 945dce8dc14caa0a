"""What the reader network is told about each card, and what it answers."""

from ginrummy.bots.evaluator.habits import traits
from ginrummy.bots.evaluator.knowledge import Knowledge
from ginrummy.bots.evaluator.network import Rows
from ginrummy.engine.solver import ALL_CARDS, above, below, same_ranks

INPUTS = 48
# Its answers are log-odds. Of an unseen card: that they hold it, and that they hold it unmelded.
# Of a card of ours: that it would go into a meld of theirs, and that it would give them gin.
HELD, LOOSE, FITS, GIVES_GIN = range(4)
OUTPUTS = 4


def points_of(card: int) -> int:
    return min(card % 13 + 1, 10)


def in_reach(known: Knowledge) -> int:
    """The cards that this seat could discard."""
    return known.held if known.has_drawn else known.held | 1 << known.top


def unseen_cards(known: Knowledge) -> int:
    return ALL_CARDS & ~(known.held | known.pile | known.theirs)


def run_pairs(bit: int, pool: int) -> int:
    """How many pairs in the pool make a run with this card."""
    up, down = above(bit) & pool, below(bit) & pool
    return int(up != 0 and down != 0) + int(above(up) & pool != 0) + int(below(down) & pool != 0)


def set_pairs(bit: int, pool: int) -> int:
    mates = (same_ranks(bit) & pool & ~bit).bit_count()
    return mates * (mates - 1) // 2


def describe_cards(known: Knowledge, rows: Rows) -> int:
    """Write a row for each unseen card and each of ours, the lowest first. Return the count."""
    unseen, ours = unseen_cards(known), in_reach(known)
    could_hold, hidden = unseen | known.theirs, known.hand_size - known.theirs.bit_count()
    style, late = traits(known.habits), min(known.turns / 20, 1.6)
    last = 1 << known.their_last if known.their_last >= 0 else 0
    declined = known.they_declined & ~known.they_discarded
    groups = (
        unseen,
        known.held,
        known.theirs,
        known.they_discarded & ~known.theirs,
        declined,
        last,
    )
    situation = (
        late,
        late * late,
        hidden / max(unseen.bit_count(), 1),
        points_of(known.their_last) / 10 if known.their_last >= 0 else 0.9,
        points_of(known.their_last_but_one) / 10 if known.their_last_but_one >= 0 else 0.9,
        min(known.their_pickups / 3, 2.0),
        known.knock_limit / 10,
        (10 - known.hand_size) / 3,
        style[2] + style[5] / 2,
        style[3] + style[4],
        style[7],
        style[8],
    )
    count, cards = 0, unseen | ours
    while cards:
        bit = cards & -cards
        cards ^= bit
        card = bit.bit_length() - 1
        next_to, mates = above(bit) | below(bit), same_ranks(bit) ^ bit
        next_but_one = above(above(bit)) | below(below(bit))
        for index in range(6):
            rows[count, 3 * index] = (groups[index] & next_to).bit_count()
            rows[count, 3 * index + 1] = (groups[index] & next_but_one).bit_count()
            rows[count, 3 * index + 2] = (groups[index] & mates).bit_count()
        runs, sets = run_pairs(bit, could_hold), set_pairs(bit, could_hold)
        wanted = _wanted_for_pickups(bit, known.theirs, could_hold)
        own = (
            1.0 * (ours & bit != 0),
            points_of(card) / 10,
            1.0 * (card % 13 >= 9),
            abs(card % 13 - 6) / 6,
            runs / 2,
            sets / 2,
            1.0 * (runs + sets == 0),
            (runs - run_pairs(bit, unseen)) / 2,
            (sets - set_pairs(bit, unseen)) / 2,
            1.0 * (run_pairs(bit, known.theirs) + set_pairs(bit, known.theirs) > 0),
            wanted[0],
            wanted[1],
            wanted[2],
            wanted[3],
            1.0 * ((known.they_discarded | known.they_declined) & bit != 0),
            1.0 * (known.shown & (next_to | mates) != 0),
            late * points_of(card) / 10,
            1.0 * (known.turns == 0),
        )
        for index in range(18):
            rows[count, 18 + index] = own[index]
        for index in range(12):
            rows[count, 36 + index] = situation[index]
        count += 1
    return count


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
        runs, sets = run_pairs(taken, could_hold), set_pairs(taken, could_hold)
        if runs + sets == 0:
            continue
        if same_ranks(taken) & bit:
            in_set += (sets - set_pairs(taken, could_hold & ~bit)) / (runs + sets)
            on_set += set_pairs(taken, could_hold & ~bit) / (runs + sets)
        else:
            in_run += (runs - run_pairs(taken, could_hold & ~bit)) / (runs + sets)
            on_run += _runs_ending_beside(bit, taken, could_hold) / (runs + sets)
    return in_run, in_set, on_run, on_set


def _runs_ending_beside(bit: int, taken: int, could_hold: int) -> int:
    up = above(bit) | above(above(bit)) | above(above(above(bit)))
    down = below(bit) | below(below(bit)) | below(below(below(bit)))
    has_up = up & taken != 0 and (up & could_hold).bit_count() == 3
    return int(has_up) + int(down & taken != 0 and (down & could_hold).bit_count() == 3)
