"""What a seat has learnt of its opponent's style from the earlier hands of a game."""

from typing import NamedTuple

from ginrummy.bots.evaluator.inputs import Style

EARLY_ROUNDS = 6


class Habits(NamedTuple):
    """Counts over the opponent's finished hands. A `Backstory` stores them in this order."""

    hands: int = 0
    early_knocks: int = 0
    late_knocks: int = 0
    gins: int = 0
    waits: int = 0  # showdowns at which they held a hand that they could have knocked with
    turns: int = 0
    late_turns: int = 0
    pickups: int = 0
    idle_pickups: int = 0  # shown as deadwood
    opening_discards: int = 0  # the first three of each hand
    opening_points: int = 0


class HandSeen(NamedTuple):
    """The opponent's part in one hand."""

    rounds: int
    knocked: bool
    went_gin: bool
    waited: bool
    pickups: int
    idle_pickups: int
    opening_discards: int
    opening_points: int


def after_hand(habits: Habits, seen: HandSeen) -> Habits:
    plain_knock = seen.knocked and not seen.went_gin
    return Habits(
        habits.hands + 1,
        habits.early_knocks + int(plain_knock and seen.rounds < EARLY_ROUNDS),
        habits.late_knocks + int(plain_knock and seen.rounds >= EARLY_ROUNDS),
        habits.gins + int(seen.went_gin),
        habits.waits + int(seen.waited),
        habits.turns + seen.rounds,
        habits.late_turns + max(seen.rounds - EARLY_ROUNDS + 1, 0),
        habits.pickups + seen.pickups,
        habits.idle_pickups + seen.idle_pickups,
        habits.opening_discards + seen.opening_discards,
        habits.opening_points + seen.opening_points,
    )


def traits(habits: Habits) -> Style:
    """Rates that start from an ordinary opponent's, and move as the evidence grows."""
    hands = habits.hands + 1
    return Style(
        hands_seen=min(habits.hands, 6) / 6,
        early_knocks=habits.early_knocks / hands,
        late_knocks=habits.late_knocks / hands,
        gins=habits.gins / hands,
        waits=habits.waits / hands,
        late_knock_rate=min(4 * habits.late_knocks / (habits.late_turns + 4), 2.0),
        pickup_rate=5 * (habits.pickups + 2) / (habits.turns + 10),
        idle_pickups=min(habits.idle_pickups / hands, 2.0),
        opening_discard_points=(habits.opening_points + 25) / (habits.opening_discards + 3) / 2 - 4,
    )
