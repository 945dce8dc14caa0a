import random
from collections import defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ginrummy.features.tournaments.pairing import bracket, most_swiss_rounds, swiss_pairs
from ginrummy.features.tournaments.standings import swiss_standings
from ginrummy.features.tournaments.tournament import Match, Outcome
from tests.harness.swiss import play_a_swiss


def can_be_paired(left, met):
    """By brute force. None stands for the bye."""
    first, *rest = left or [None]
    return not left or any(
        other not in met[first] and can_be_paired([each for each in rest if each != other], met)
        for other in rest
    )


@settings(max_examples=120)
@given(count=st.integers(2, 40), dice=st.integers().map(random.Random))
def test_swiss_rounds_seat_everyone_once_and_repeat_nothing(count, dice):
    ranked, met = list(range(1, count + 1)), defaultdict(list)
    for number in range(1, most_swiss_rounds(count) + 1):
        dice.shuffle(ranked)
        pairs = swiss_pairs([ranked[n : n + 5] for n in range(0, count, 5)], met)
        if pairs is None:
            assert number > count // 2
            assert count > 10 or not can_be_paired(ranked + [None] * (count % 2), met)
            return
        assert sorted(each for pair in pairs for each in pair if each) == sorted(ranked)
        assert sum(second is None for _, second in pairs) == count % 2
        for first, second in pairs:
            assert second not in met[first]
            met[first].append(second)
            met[second].append(first)
    assert swiss_pairs([ranked], met) is None


def test_the_top_half_of_a_score_meets_its_bottom_half():
    assert swiss_pairs([range(1, 9)], defaultdict(list)) == [(1, 5), (2, 6), (3, 7), (4, 8)]


def test_an_odd_one_meets_the_best_of_the_next_score_and_the_lowest_without_one_gets_the_bye():
    met = defaultdict(list, {4: [7], 7: [4], 9: [None]})
    pairs = swiss_pairs([[1, 2, 3], [4, 5, 6, 7, 8], [9]], met)
    assert pairs == [(1, 2), (3, 4), (5, 6), (7, 9), (8, None)]


@pytest.mark.parametrize("count", [*range(2, 17), 29, 30, 59])
def test_every_round_that_was_accepted_is_played(count):
    most = min(most_swiss_rounds(count), 30)
    for rounds in {most, max(most - 1, 1), count // 2 + 1} - {most + 1}:
        for seed in range(5 if count < 17 else 1):
            play_a_swiss(count, rounds, random.Random(seed))


@given(count=st.integers(2, 300))
def test_a_bracket_gives_byes_to_the_top_seeds_and_keeps_them_apart(count):
    places = bracket(range(1, count + 1))
    pairs = list(zip(places[::2], places[1::2], strict=True))
    assert sorted(first for first, second in pairs if second is None) == list(
        range(1, len(places) - count + 1)
    )
    while len(places) > 1:  # if the better seed always wins, the best are left in each round
        places = [min(filter(None, pair)) for pair in zip(places[::2], places[1::2], strict=True)]
        assert sorted(places) == list(range(1, len(places) + 1))


def test_swiss_ranks_by_points_then_opponents_then_margin():
    rounds = [
        [Match(1, 2, "a"), Match(3, 4, "b"), Match(5)],
        [Match(1, 3, "c"), Match(5, 2, "d"), Match(4)],
    ]
    outcomes = {"a": Outcome(0, 5), "b": Outcome(0, 90), "c": Outcome(None, 0), "d": Outcome(1, -9)}
    rows = swiss_standings([1, 2, 3, 4, 5], rounds, outcomes)
    assert [(each, row.points, row.opponents_points) for each, row in rows.items()] == [
        *((3, 1.5, 2.5), (1, 1.5, 2.5), (2, 1, 2.5), (4, 1, 1.5), (5, 1, 1))
    ]
