import json

import pytest

from ginrummy.platform.redis import keys
from tests.harness.client import Client
from tests.harness.games import cards_named_in
from tests.harness.people import SECRET, Receiver
from tests.harness.processes import free_port
from tests.harness.spec import check_schema


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def settings(port):
    return {
        "GIN_WEBHOOK_URL": f"http://user:p%40ss@127.0.0.1:{port}/hook",
        "GIN_WEBHOOK_SECRET": SECRET,
    }


@pytest.fixture
def sender(serve, settings):
    return serve(**settings)


def dropped(sender):
    return sender.metric('gin_webhooks_total{outcome="dropped"}')


def test_a_games_news_is_signed_public_and_complete(sender, port, redis):
    with Receiver(port) as receiver:
        table = Client(sender.url).table(rules={"max_hands": 2}, metadata={"room": "7"})
        table.play()
        sender.send_all_webhooks()
    news, events = receiver.news(), table.events()
    for message in news:
        check_schema(message["type"].title().replace("_", "") + "Webhook", message)
        assert (message["data"]["game_id"], message["data"]["metadata"]) == (
            table.id,
            {"room": "7"},
        )
    turns = [m for m in news if m["type"] == "turn_started"]
    acted = [e["seat"] for e in events if e["type"] in ("passed", "discarded", "knocked")]
    assert [message["data"]["seat"] for message in turns] == acted
    assert not cards_named_in(json.dumps(turns))
    assert [m["type"] for m in news if m not in turns] == ["hand_ended", "hand_ended", "game_ended"]


def test_a_receiver_that_is_down_for_a_while_loses_nothing(sender, port):
    table = Client(sender.url).table(first_dealer=1)
    table.play(2)
    sender.run_due_work()
    assert "will be retried" in sender.output()
    with Receiver(port) as receiver:
        receiver.status = 500
        sender.advance(1)
        assert len(set(receiver.attempts)) == 3
        receiver.status = 204
        sender.advance(1)
        assert len(receiver.accepted) == 3
    assert set(receiver.attempts) == set(receiver.accepted)


def test_the_outbox_is_bounded_and_drops_the_longest_failing(sender, redis):
    table = Client(sender.url).table(first_dealer=1)
    outbox = keys.prefix(table.id) + "outbox"
    redis.client.zadd(outbox, {f"1 old{n} {{}}": 2**50 + n for n in range(1999)})
    table.play(2)
    sender.run_due_work()
    assert not redis.keys("*:news")
    assert redis.client.zcard(outbox) == 2000
    assert redis.client.zcount(outbox, 2**50, "+inf") == 1997
    assert dropped(sender) == 2


def test_a_notice_that_has_failed_for_days_is_dropped(sender, redis):
    redis.client.zadd(keys.of_every_shard("outbox")[0], {"1 ancient {}": 1})
    sender.sweep()
    sender.run_due_work()
    assert not redis.keys("*:outbox")
    assert dropped(sender) == 1


def test_the_login_in_the_address_is_sent_and_retry_after_is_honoured(sender, port):
    with Receiver(port) as receiver:
        receiver.status, receiver.reply_headers = 429, {"Retry-After": "3"}
        Client(sender.url).table()
        sender.run_due_work()
        sender.advance(2.99)
        [(headers, _)] = receiver.requests
        sender.advance(0.01)
    assert (headers["authorization"], len(receiver.requests)) == ("Basic dXNlcjpwQHNz", 2)


def test_a_receiver_that_is_gone_gets_nothing_more_until_a_restart(serve, sender, port, settings):
    with Receiver(port) as receiver:
        receiver.status = 410
        table = Client(sender.url).table(first_dealer=1)
        sender.run_due_work()
        assert dropped(sender) == 1
        table.move(0, "pass")
        sender.advance(60)
        assert len(receiver.attempts) == 1
        receiver.status = 204
        serve(clock=sender.clock, **settings).run_due_work()
    assert [message["data"]["seat"] for message in receiver.news()] == [1]


def test_a_full_outbox_drops_its_oldest_turn_and_never_an_end(sender, port, redis):
    with Receiver(port) as receiver:
        receiver.status = 410  # so that nothing more is sent
        table = Client(sender.url).table(first_dealer=1)
        sender.run_due_work()
        assert dropped(sender) == 1
    turns, ends = (keys.prefix(table.id) + name for name in ("outbox", "ends.outbox"))
    for outbox, kind, count in ((turns, "turn_started", 2000), (ends, "game_ended", 2100)):
        redis.client.zadd(outbox, {f'{n} old{n} {{"type":"{kind}"}}': n for n in range(count)})
    table.move(0, "pass"), table.move(0, "resign")
    sender.run_due_work()
    assert not redis.keys("*:news")
    assert (redis.client.zcard(turns), redis.client.zrange(turns, 0, 0)[0][:2]) == (2000, b"1 ")
    assert (redis.client.zcard(ends), dropped(sender)) == (2101, 2)
    assert table.id.encode() in redis.client.zrange(ends, -1, -1)[0]


def test_a_redirect_is_not_followed(sender, port):
    with Receiver(port) as receiver, Receiver() as elsewhere:
        receiver.status, receiver.reply_headers = 307, {"Location": elsewhere.url}
        Client(sender.url).table()
        sender.run_due_work(), sender.advance(1)
        assert len(receiver.attempts) == 2
        assert elsewhere.attempts == []
