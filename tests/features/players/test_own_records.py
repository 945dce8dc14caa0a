from ginrummy import Game
from tests.harness.people import guests

RECORDS = "/v1/players/me/records"


def test_a_player_pages_through_the_records_of_their_finished_games(service, client):
    north, south, stranger = guests(client, 3)
    tables = [north.challenge(south, rules={"max_hands": 1}, private=True) for _ in range(3)]
    for table in tables:
        table.play()
    north.challenge(south)
    north.resign(north.challenge(south, accepted=False).id)
    service.run_due_work()

    first = south.get(f"{RECORDS}?limit=2")
    second = south.get(f"{RECORDS}?limit=2&cursor={first['next_cursor']}")
    records = [*first["records"], *second["records"]]
    assert records == [table.get("/record", 1).json for table in reversed(tables)]
    assert second["next_cursor"] is None
    assert all(Game.from_record(record).turn is None for record in records)
    assert stranger.get(RECORDS).json == {"records": [], "next_cursor": None}
    assert south.get(f"{RECORDS}?cursor=nonsense").status == 422


def test_an_erased_opponent_has_no_name_and_an_expired_game_is_left_out(service, client, redis):
    north, south = guests(client, 2)
    kept, expired = (north.challenge(south) for _ in range(2))
    for table in (kept, expired):
        north.resign(table.id)
    north.call("DELETE", "/v1/players/me")
    service.advance(60)
    redis.client.delete(*redis.keys(f"*{expired.id}*"))
    [record] = south.get(RECORDS)["records"]
    assert (record["game_id"], record["players"][0]["name"]) == (kept.id, "Player 1")
