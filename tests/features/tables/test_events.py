from contextlib import ExitStack
from itertools import islice

import pytest

from tests.harness.spec import check_schema

pytestmark = pytest.mark.every_topology


def test_paging(client):
    table = client.table()
    table.play(5)
    page = table.get("/events?after=2&limit=3")
    assert ([event["id"] for event in page["events"]], page["last_event_id"]) == ([3, 4, 5], 6)


@pytest.mark.parametrize("cursor", ["-1", "x", "1.5", "2", "9" * 30, "%D9%A1"])
def test_a_bad_cursor_is_refused_before_any_event(client, cursor):
    table = client.table()
    replies = [
        table.get(f"/events?wait=5&after={cursor}"),
        table.get(f"/stream?after={cursor}"),
        table.get("/stream", headers={"Last-Event-ID": cursor}),
    ]
    assert [list(reply.json["errors"]) for reply in replies] == [["after"]] * 3


def test_a_long_poll_answers_at_the_move(service, client):
    table = client.table(first_dealer=1)
    assert table.get("/events?wait=61").status == table.get("/events?wiat=1").status == 422
    polls = [service.begin(table.get, "/events?after=1&wait=60") for _ in range(4)]
    events = table.move(0, "pass")["events"]
    assert [poll.get()["events"] for poll in polls] == [events] * 4


def test_each_stream_is_its_viewers_log_and_closes_at_the_end(client):
    table = client.table(rules={"max_hands": 2})
    with ExitStack() as stack:
        streams = {seat: stack.enter_context(table.stream(seat)) for seat in (None, 0, 1)}
        assert streams[0].response.readline().startswith(b":")
        last = table.play()["last_event_id"]
        heard = {seat: list(stream) for seat, stream in streams.items()}
    assert heard == {seat: table.events(seat) for seat in heard}
    assert heard[None] != heard[0] != heard[1]
    check_schema("Event", heard[0][0])
    assert table.get("/stream", headers={"Last-Event-ID": str(last)}).status == 204


def test_last_event_id_beats_the_query(client):
    table = client.table()
    table.play(4)
    with table.stream(query="?after=1", headers={"Last-Event-ID": "3"}) as stream:
        assert [event["id"] for event in islice(stream, 2)] == [4, 5]


def test_a_log_longer_than_a_page_streams_whole(service, client):
    table = client.table(players=[{}] + [{"bot": "easy"}] * 3, rules={"target_score": 400})
    table.move(0, "resign")
    service.run_due_work()
    assert table.view()["status"] == "finished"
    with table.stream() as stream:
        ids = [event["id"] for event in stream]
    assert ids == list(range(1, table.view()["last_event_id"] + 1))
    assert len(ids) > 500
