"""What each release stored must open whole. The fixtures are never edited, only added to."""

import json
from base64 import b64decode

import pytest
from msgspec.structs import astuple

from ginrummy.engine.rules import Rules
from ginrummy.features.tables.storage import codec, keys
from tests.harness.client import Client, Table
from tests.harness.in_process import InProcess, run_in_process, verifies
from tests.harness.processes import ROOT
from tests.harness.stores import changes

FIXTURES = ROOT / "tests/fixtures"
FORMATS = pytest.mark.parametrize(
    "folder", sorted(FIXTURES.glob("format-*")), ids=lambda path: path.name
)


def test_the_current_format_has_a_fixture():
    assert (FIXTURES / f"format-{codec.LATEST_FORMAT}").is_dir()


@FORMATS
def test_stored_games_read_as_they_did_and_play_on(folder, own_redis):
    stored = json.loads((folder / "redis.json").read_text())
    for name, *arguments in stored["commands"]:
        own_redis.client.execute_command(
            name,
            *(b64decode(text["base64"]) if isinstance(text, dict) else text for text in arguments),
        )
    with InProcess(own_redis) as service:
        for read in stored.get("reads", ()):
            reply = Client(service.url).get(read["path"], token=read["token"])
            assert changes(read["reply"], reply.json) == []
        for game in stored["games"]:
            table = Table(Client(service.url), game["id"], game["credentials"])
            for suffix, reply in game["replies"].items():
                assert changes(reply, table.get(suffix, 0).json) == []
            if "receipt" in game:
                assert changes(game["receipt"], table.move(0, "pass", "first")["events"]) == []
            if table.view()["status"] == "waiting":
                table.join(1)
            table.play()
            service.run_due_work()
            assert table.view()["status"] == "finished"
            assert verifies(table.get("/record"))


@FORMATS
def test_exported_records_verify(folder):
    assert run_in_process("verify", folder / "record.json").stdout.startswith("Verified.")


def test_a_later_format_is_refused_and_left_alone(client, redis):
    table = client.table()
    later = {b"revision": b"later", b"snapshot": b"99:{}"}
    redis.client.hset(keys.of_game(table.id).game, mapping=later)
    assert "later release" in table.move(0, "resign").json["detail"]
    assert redis.client.hgetall(keys.of_game(table.id).game) == later


def test_the_options_that_a_snapshot_leaves_out_keep_their_values():
    """Another default would change the rules of stored games. Change a preset instead."""
    assert astuple(Rules("classic")) == (
        *("classic", 10, False, 25, 25, True, 100, 10, False, 200, 300, None, False, "rotate"),
        *(0, 0, 0, 1, False, False, "undercut", False, False, False, 0, 0, False),
    )
