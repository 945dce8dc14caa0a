from unittest.mock import patch

from ginrummy.platform.redis.pipeline import Pipeline
from tests.harness.events import Event


def test_a_list_of_200_asks_redis_only_a_few_times(apps):
    for _ in range(200):
        Event(apps.shop, format="swiss")
    player = apps.guest()
    player.get("/v1/tournaments")  # so that Redis has the script
    with patch.object(Pipeline, "send", autospec=True, side_effect=Pipeline.send) as sent:
        assert len(player.get("/v1/tournaments?limit=200")["tournaments"]) == 200
    assert sent.call_count < 10


def test_replies_about_tournaments_say_their_language_even_with_no_note(apps):
    empty = apps.shop.get("/v1/tournaments")
    made = apps.shop.post("/v1/tournaments", {"name": "Friday", "format": "swiss"})
    assert [each.headers.get("Content-Language") for each in (empty, made)] == ["en", "en"]
