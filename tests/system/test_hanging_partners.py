"""Providers, receivers and FCM that do not answer. This needs the real service's sockets."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness.client import Client
from tests.harness.people import SECRET, Receiver
from tests.harness.processes import (
    RedisServer,
    SmallService,
    TimeTravellingService,
    eventually,
    free_port,
    with_store,
)
from tests.harness.studio import CLAIMS, Studio

DEVICES = "/v1/players/me/devices"


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    folder, serve = tmp_path_factory.mktemp("studio"), with_store(TimeTravellingService)
    with RedisServer() as store, Studio(store, folder, serve) as running:
        yield running
        assert '"stack"' not in running.service.output()


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def sender(own_redis, port):
    url = f"http://127.0.0.1:{port}/hook"
    with SmallService(own_redis.url, GIN_WEBHOOK_URL=url, GIN_WEBHOOK_SECRET=SECRET) as service:
        yield service


def test_cached_keys_work_while_their_provider_hangs(studio):
    provider = studio.providers["apple"]
    studio.sign_in("apple", "patient")
    fetches = provider.fetches
    provider.may_answer.clear()
    studio.service.advance(301)
    assert studio.sign_in("apple", "patient").status == 200
    eventually(lambda: provider.fetches > fetches)
    assert "could not be read" not in studio.service.output()  # so the sign-in did not wait for it
    provider.may_answer.set()


@pytest.mark.parametrize("trouble", ["down", "hangs"])
def test_a_provider_in_trouble_fails_only_sign_ins(studio, trouble):
    provider = studio.providers["google"]
    provider.add_key(trouble, "ES256")
    body, fetches = (
        {"id_token": provider.token(trouble, trouble, **CLAIMS["google"])},
        provider.fetches,
    )
    provider.is_down = trouble == "down"
    if trouble == "hangs":
        provider.may_answer.clear()
    with ThreadPoolExecutor(20) as pool:
        attempts = [pool.submit(studio.nobody.post, "/v1/players", body) for _ in range(20)]
        assert studio.guest().post("/v1/games").status == 201
        assert {attempt.result().code for attempt in attempts} == {"provider_unavailable"}
    assert provider.fetches - fetches < 10
    provider.is_down = False
    provider.may_answer.set()
    assert studio.nobody.post("/v1/players", body).status == 201


def test_a_hanging_fcm_delays_only_pushes(studio):
    player, other = studio.guest(), studio.guest()
    player.call("PUT", f"{DEVICES}/tablet")
    studio.fcm.may_answer.clear()
    table = other.challenge(player, accepted=False)
    eventually(lambda: table.id in str(studio.receiver.news("notice")))
    assert (player.notices(), studio.fcm.pushes("tablet")) == ([("challenged", table.id)], [])
    studio.fcm.may_answer.set()
    assert len(eventually(lambda: studio.fcm.pushes("tablet"))) == 1


def test_a_stuck_receiver_holds_up_no_move_and_a_killed_worker_loses_nothing(sender, port):
    with Receiver(port) as receiver:
        receiver.status = 500
        receiver.may_answer.clear()
        table = Client(sender.url).table(first_dealer=1)
        eventually(lambda: receiver.attempts)
        table.play(2)
        eventually(lambda: len(set(receiver.attempts)) == 3)
        for worker in sender.workers():
            worker.kill()
        receiver.status = 204
        receiver.may_answer.set()
        eventually(lambda: len(receiver.accepted) == 3, 30)


def test_games_whose_receiver_hangs_delay_no_others(sender, port):
    client = Client(sender.url, checked=False)
    with Receiver(port) as receiver:
        receiver.may_answer.clear()
        receiver.hangs_for = lambda message: message["data"]["metadata"]
        for _ in range(40):
            client.table(metadata={"slow": "yes"}).play(4)
        eventually(lambda: len(receiver.attempts) >= 100)
        table = client.table()
        [message] = eventually(receiver.news)
        # No attempt has timed out yet, so this one did not wait for a free place.
        assert sender.metric('gin_webhooks_total{outcome="failed"}') == 0
    assert message["data"]["game_id"] == table.id
