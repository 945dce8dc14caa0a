import random

import pytest

from ginrummy.features.tournaments.pairing import most_swiss_rounds
from tests.harness.swiss import play_a_swiss


@pytest.mark.large_sample
@pytest.mark.parametrize("count", range(2, 17))
def test_random_tournaments_of_each_length_play_all_their_rounds(count):
    dice = random.Random(count)
    for rounds in range(1, most_swiss_rounds(count) + 1):
        for _ in range(20):
            play_a_swiss(count, rounds, dice)
