"""What the reconciler finds with no command."""

from ginrummy.features.tables.storage import keys
from tests.harness.client import Client
from tests.harness.people import guests

DAY = 86400


def test_a_lost_end_a_lost_timer_and_a_lost_wake_up(serve, redis):
    service = serve(GIN_API_KEYS="key")
    backend = Client(service.url, {"X-API-Key": "key"})
    ended, unheard = backend.table(), backend.table()
    timed = backend.table(clock={"turn_seconds": 30, "on_timeout": "forfeit"})
    service.run_due_work()
    ended.move(0, "resign")
    redis.client.delete(*redis.keys("*:news"), keys.of_game(timed.id).shard + keys.TIMERS)
    unheard.move(0, "resign")
    for _, queue, key in service.due_work():
        del queue.due[key]
    service.advance(59)
    assert backend.get("/v1/results")["results"] == []

    service.advance(DAY)
    assert {each["game_id"] for each in backend.get("/v1/results")["results"]} == {
        ended.id,
        unheard.id,
        timed.id,
    }
    assert service.run("check").returncode == 0


def test_a_game_that_has_vanished_leaves_the_lists_of_unfinished_games(service, client, redis):
    north, south = guests(client, 2)
    north.challenge(south, rules={"max_hands": 1}).play()  # so that these guests stay
    playing, waiting = north.challenge(south), north.challenge(south, accepted=False)
    service.run_due_work()
    redis.client.delete(*keys.of_game(playing.id).own, *keys.of_game(waiting.id).own)
    service.advance(31 * DAY)
    listed = {game["id"]: (game["status"], game["expired"]) for game in north.games()}
    assert (listed[playing.id], waiting.id in listed) == (("finished", True), False)
