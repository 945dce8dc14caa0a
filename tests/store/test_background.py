"""Work streams, compute workers, and what an idle service costs."""

import time

from ginrummy.store import keys
from tests.harness.client import Client
from tests.harness.processes import (
    GIN_RUMMY,
    Process,
    Service,
    clean_environment,
    eventually,
    run_command,
)

BOTS_LEFT = {"players": [{}, {"bot": "easy"}, {"bot": "easy"}], "rules": {"target_score": 30}}


def test_games_of_bots_wait_for_a_compute_worker_which_can_run_anywhere(own_redis):
    with Service(own_redis.url, GIN_COMPUTE_WORKERS=0) as service:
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
        own_redis.client.xadd(jobs, {"subject": table.id, "body": b"\xff not text"})
        table.move(0, "resign")
        eventually(lambda: table.view()["status"] == "finished")
        eventually(lambda: service.metric('gin_jobs_set_aside_total{job="bots"}') == 1, 40)
        eventually(lambda: not own_redis.client.exists(jobs))
        [(_, fields)] = own_redis.client.xrange(keys.prefix(table.id) + "set-aside")
        assert (fields[b"subject"].decode(), service.output().count("Set aside after 5")) == (
            table.id,
            1,
        )


def test_an_idle_service_is_quiet_and_keeps_a_dead_workers_deadline(own_redis):
    with Service(own_redis.url, WEB_CONCURRENCY=1) as service:
        client = Client(service.url)
        client.table(clock={"turn_seconds": 3600})

        def commands():
            return own_redis.client.info("stats")["total_commands_processed"]

        def commands_in_two_seconds():
            before, _ = commands(), time.sleep(2)
            return commands() - before

        eventually(lambda: len(own_redis.client.client_list("pubsub")) == 2)
        eventually(lambda: commands_in_two_seconds() <= 20)  # once it has looked at every shard
        with Service(own_redis.url, WEB_CONCURRENCY=1, GIN_COMPUTE_WORKERS=0) as doomed:
            table = Client(doomed.url).table(clock={"turn_seconds": 2, "on_timeout": "forfeit"})
        # The sweep would come to this shard only once a minute.
        eventually(lambda: client.get(table.path)["status"] == "finished", 8)
