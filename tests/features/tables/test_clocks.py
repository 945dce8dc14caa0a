from datetime import datetime

from ginrummy.features.tables.storage.keys import TIMERS
from ginrummy.platform.redis.keys import prefix
from tests.harness.in_process import at_once

FORFEIT = {"turn_seconds": 1, "on_timeout": "forfeit"}


def kinds(table):
    return [event["type"] for event in table.events()]


def test_forfeit_needs_no_request_and_is_never_early(service, client):
    table = client.table(clock=FORFEIT | {"turn_seconds": 2}, first_dealer=1)
    deadline = datetime.fromisoformat(table.view()["turn_deadline"])
    with table.stream() as stream:
        service.advance(1.99)
        assert kinds(table) == ["hand_dealt"]
        service.advance(0.01)
        _, timed_out, resigned, ended = stream
    assert (timed_out["type"], timed_out["seat"], resigned["seat"]) == ("timed_out", 0, 0)
    assert datetime.fromisoformat(timed_out["at"]) >= deadline
    assert (ended["winner"], ended["reason"], table.view()["turn_deadline"]) == (1, "forfeit", None)
    forfeit = {"seat": 0, "type": "forfeit", "by": "clock", "at": resigned["at"], "event_id": 3}
    assert table.get("/record")["moves"] == [forfeit]


def test_a_draw_and_its_discard_share_one_deadline(client):
    table = client.table(clock={"turn_seconds": 604800}, first_dealer=1)
    deadline = table.view()["turn_deadline"]
    assert table.move(0, "draw_discard")["game"]["turn_deadline"] == deadline
    view = table.play(1)
    assert view["expires_at"] > view["turn_deadline"] > deadline


def test_auto_play_finishes_turns_until_three_in_a_row_forfeit(service, client):
    table = client.table(
        players=[{}, {"bot": "easy"}], clock={"turn_seconds": 2}, rules={"target_score": 999}
    )
    service.advance(2), service.advance(2)
    assert kinds(table).count("timed_out") == 2
    view = table.view(0)
    assert (view["turn"], len(view["you"]["cards"])) == (0, 10)
    table.play(1)
    for _ in range(3):
        service.advance(2)
    assert kinds(table).count("timed_out") == 2 + 3
    assert table.events()[-1]["reason"] == "forfeit"


def test_a_move_that_races_its_deadline_has_one_outcome(service, client):
    def race(head_start):
        def move():
            for _ in range(head_start):
                client.get("/v1/seasons")  # one call to Redis, in which the clock's work goes on
            return table.move(0, "pass").status

        table = client.table(clock=FORFEIT, first_dealer=1)
        service.clock.jump(1)
        [timer] = (each for each in service.due_work() if each[2] == prefix(table.id) + TIMERS)
        status, _ = at_once(lambda racer: racer(), [move, lambda: service.visit(*timer)])
        of_seat = [event["type"] for event in table.events() if event.get("seat") == 0]
        table.move(1, "resign"), service.run_due_work()
        return status, *of_seat

    outcomes = {race(head_start) for head_start in range(10)}
    assert outcomes == {(200, "passed"), (409, "timed_out", "player_resigned")}
