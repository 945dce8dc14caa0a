"""Reading a game costs what is asked for, however long the game is."""

import gzip
from unittest.mock import patch

from tests.harness.archive import answers, is_in_redis
from tests.harness.client import ENDLESS, Client, play_for_long


def test_a_long_game_answers_as_before_from_a_few_of_its_parts(serve, redis, tmp_path):
    service = serve(GIN_ARCHIVE=tmp_path, GIN_ARCHIVE_AFTER=60)
    table = Client(service.url, checked=False).table(rules=ENDLESS, first_dealer=1)
    first = table.move(0, "pass", key="once")
    play_for_long(table, 4500)
    table.move(0, "resign")
    before, events = answers(table), table.events(0)
    for _ in range(4):
        service.advance(30)
    assert not is_in_redis(redis, table.id)
    assert (answers(table), table.events(0)) == (before, events)
    assert table.move(0, "pass", key="once")["events"] == first["events"]

    def lines_read_for(part):
        lines, decompress = [], gzip.decompress
        with patch("gzip.decompress", lambda data: lines.append(decompress(data)) or lines[-1]):
            assert table.get(part).status == 200
        return b"".join(lines).count(b"\n")

    assert lines_read_for("") == 1
    assert lines_read_for("/scores") < 100
    assert lines_read_for("/events?after=2100") <= 2001

    keyed = serve(GIN_ARCHIVE=tmp_path, GIN_API_KEYS="key", clock=service.clock)
    assert Client(keyed.url, {"X-API-Key": "key"}).call("DELETE", table.path).status == 204
    keyed.advance(61)
    assert list(tmp_path.rglob("*.gz")) == []
