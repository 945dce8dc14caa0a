import pytest

from tests.harness.people import guests

WHEN_OPENED = {"turn_seconds": 30, "on_timeout": "forfeit", "when_opened": True}


def test_a_clock_can_wait_until_every_person_has_opened_the_game(client, service):
    table = client.table(
        players=[{}, {"open": True}], clock=WHEN_OPENED | {"turn_seconds": 3}, first_dealer=1
    )
    table.view(0)  # before the deal there is nothing to see
    joined = table.join(1)["game"]
    service.advance(3600)
    assert (table.view(1)["status"], table.view()["turn_deadline"]) == ("playing", None)
    assert table.view(0)["turn_deadline"]
    assert table.move(0, "pass", expected_version=joined["version"]).status == 200
    service.advance(3)
    assert table.view()["end_reason"] == "forfeit"


def test_a_stream_that_was_open_before_the_deal_starts_the_clock(client):
    table = client.table(players=[{}, {"open": True}], clock=WHEN_OPENED)
    with table.stream(0) as stream:
        table.join(1)
        assert [next(stream)["type"] for _ in range(2)] == ["player_joined", "hand_dealt"]
        assert table.view()["turn_deadline"]


def test_a_rated_game_whose_clock_never_started_is_abandoned(client, service):
    north, south = guests(client, 2)
    table = north.challenge(south, rated=True, clock=WHEN_OPENED)
    service.advance(7 * 86400 + 1)
    service.run_due_work()
    assert south.get(table.path)["end_reason"] == "abandoned"


def offer(client, **terms):
    north, south = guests(client, 2)
    (table := north.challenge(south, **{"rated": True} | terms)).move(1, "resign")
    return north, south, table, north.post(f"{table.path}/rematch")["game"]["id"]


@pytest.mark.parametrize(
    ("terms", "status"),
    [
        ({}, "lapsed"),
        ({"rated": False, "clock": {"turn_seconds": 60}}, "lapsed"),
        ({"rated": False, "clock": {"turn_seconds": 86400}}, "offered"),
        ({"rated": False}, "offered"),
    ],
)
def test_a_rated_or_fast_rematch_offer_lapses_when_its_maker_has_gone(
    client, service, terms, status
):
    _, south, table, _ = offer(client, **terms)
    service.advance(41)
    service.run_due_work()
    assert south.get(table.path)["rematch"]["status"] == status


def test_accepting_just_after_the_maker_hung_up_makes_a_new_offer(client):
    north, south, table, offered = offer(client)
    with north.table(offered).stream(0):
        pass
    assert not south.get(f"/v1/games/{offered}/presence")["seats"][0]["connected"]
    game = south.post(f"{table.path}/rematch")["game"]
    assert (game["status"], game["id"] != offered) == ("waiting", True)
    assert north.post(f"{table.path}/rematch")["game"]["status"] == "playing"


def test_a_maker_who_waits_on_their_inbox_has_not_gone(client, service, redis):
    north, south, table, offered = offer(client)
    with north.table(offered).stream(0):
        after = north.get("/v1/players/me/inbox")["last_notice_id"]
        waiting = service.begin(north.notices, f"?after={after}&wait=10")
        redis.client.delete(*redis.keys("*:watching:0"))
        redis.client.set(redis.keys(f"*:{offered}:present:0")[0], 0)
        assert south.post(f"{table.path}/rematch")["game"]["id"] == offered
        assert ("game_started", offered) in waiting.get()


def test_a_seat_learns_whether_its_opponent_is_connected(client):
    table = client.table(players=[{}, {}, {"bot": "easy"}])

    def connected():
        return [each["connected"] for each in table.get("/presence", 0)["seats"]]

    assert connected() == [True, False, True]
    with table.stream(1):
        assert connected() == [True] * 3
    assert connected() == [True, False, True]


@pytest.mark.parametrize("comes", [True, False])
def test_a_rematchs_clock_starts_when_both_have_opened_it(service, client, comes):
    north, south, table, offered = offer(
        client, clock={"turn_seconds": 30, "on_timeout": "forfeit"}
    )
    assert south.post(f"{table.path}/rematch")["game"]["status"] == "playing"
    service.advance(290)
    view = south.get(path := f"/v1/games/{offered}").json
    assert (view["status"], view["turn_deadline"]) == ("playing", None)
    if comes:
        assert north.get(path)["turn_deadline"]
    service.advance(11)
    assert south.get(path)["end_reason"] == (None if comes else "abandoned")
    assert north.profile()["ratings"]["classic"]["games"] == 1
