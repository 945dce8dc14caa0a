"""The queues, compute workers, and what an idle service costs."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from ginrummy.platform import load
from ginrummy.platform.redis import keys
from tests.harness.client import Client
from tests.harness.processes import (
    GIN_RUMMY,
    Process,
    Service,
    SmallService,
    clean_environment,
    eventually,
    run_command,
)

BOTS_LEFT = {"players": [{}, {"bot": "easy"}, {"bot": "easy"}], "rules": {"target_score": 30}}


def test_games_of_bots_wait_for_a_compute_worker_which_can_run_anywhere(own_redis):
    with SmallService(own_redis.url) as service:
        table = Client(service.url).table(**BOTS_LEFT)
        version = table.move(0, "resign")["game"]["version"]
        assert table.get(f"?after_version={version}&wait=1")["version"] == version
        with Process([*GIN_RUMMY, "worker"], clean_environment(REDIS_URL=own_redis.url)) as worker:
            eventually(lambda: table.view()["status"] == "finished")
            assert worker.stop() == 0
    assert "REDIS_URL" in run_command("worker").stderr


def test_the_compute_worker_is_restarted_and_a_failing_job_blocks_nothing(own_redis):
    with Service(own_redis.url) as service:
        [worker] = eventually(service.compute_workers)
        worker.kill()
        table = Client(service.url).table(**BOTS_LEFT)
        jobs = keys.prefix(table.id) + "jobs:bots"
        own_redis.client.set(keys.prefix(broken := "b" * 20) + broken, "not a game")
        own_redis.client.zadd(jobs, {broken: 1})
        table.move(0, "resign")
        eventually(lambda: table.view()["status"] == "finished")
        eventually(lambda: own_redis.client.zcard(jobs) == 1)
        assert own_redis.client.zrange(jobs, 0, 0)[0].startswith(b"!bots ")


def test_ending_many_games_of_one_pair_costs_the_same_for_each(own_redis):
    def scripts_for(count):
        backend = Client(service.url, {"X-API-Key": "key"}, checked=False)
        ids = [
            backend.post("/v1/players", {"external_id": f"{count} {n}"})["player"]["id"]
            for n in "ab"
        ]
        players = [{"player_id": id} for id in ids]
        tables = [backend.table(players=players, rated=True) for _ in range(count)]
        eventually(lambda: not own_redis.keys("*:news"))
        own_redis.client.config_resetstat()
        resign = [
            {"game_id": t.id, "token": t.tokens[0], "move": {"type": "resign"}} for t in tables
        ]
        with ThreadPoolExecutor() as pool:
            batches = [{"moves": resign[at : at + 100]} for at in range(0, count, 100)]
            list(pool.map(lambda body: backend.post("/v1/moves", body), batches))
        eventually(lambda: not own_redis.keys("*:news"))
        assert backend.get(f"/v1/players/{ids[0]}")["ratings"]["classic"]["games"] == count
        return own_redis.client.info("commandstats")["cmdstat_evalsha"]["calls"]

    with Service(
        own_redis.url, WEB_CONCURRENCY=2, GIN_API_KEYS="key", GIN_PACK_AFTER=600
    ) as service:
        few, many = scripts_for(20), scripts_for(200)
    print(few, many)
    assert many < 14 * few


def test_an_idle_service_is_quiet_and_keeps_a_dead_workers_deadline(own_redis):
    with Service(own_redis.url) as service:
        client = Client(service.url)
        client.table(clock={"turn_seconds": 3600})

        def commands():
            return own_redis.client.info("stats")["total_commands_processed"]

        def commands_in_two_seconds():
            before, _ = commands(), time.sleep(2)
            return commands() - before

        eventually(lambda: len(own_redis.client.client_list("pubsub")) == 2)
        eventually(lambda: commands_in_two_seconds() <= 20)  # once it has looked at every shard
        with SmallService(own_redis.url) as doomed:
            table = Client(doomed.url).table(clock={"turn_seconds": 2, "on_timeout": "forfeit"})

        eventually(lambda: client.get(table.path)["status"] == "finished", 8)


@pytest.mark.parametrize(("moves", "steps"), [(1, 1), (load.BUSY_FROM, load.MOST_STEPS)])
def test_turns_give_way_to_a_busy_worker_but_not_for_ever(monkeypatch, moves, steps):
    slept = []
    monkeypatch.setattr(load.gevent, "sleep", slept.append)
    monkeypatch.setattr(load, "monotonic", lambda: 1)
    monkeypatch.setattr(load, "_busy_until", 0)
    load.count_moves_under_way(moves)
    load.count_moves_under_way(-moves)
    load.yield_to_others()
    assert len(slept) == steps
