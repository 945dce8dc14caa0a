import pytest

from ginrummy.features.review.report import MOST_MOVES
from tests.harness.client import Client


@pytest.mark.large_sample
def test_an_enormous_game_is_cut_short_and_says_so(service, client):
    rules = {"preset": "straight", "target_score": 1000, "gin_bonus": 0}
    table = Client(client.url, checked=False).table(players=[{}, {"bot": "easy"}], rules=rules)
    table.play(MOST_MOVES * 6 // 10)
    table.move(0, "resign")
    review = service.review_of(table)
    assert review["left_out"]["params"]["moves"] == MOST_MOVES > len(review["decisions"])
