"""Other people's Redis, where the service's user may not do everything."""

import re

import pytest

from tests.harness.client import Client
from tests.harness.people import guests
from tests.harness.processes import ROOT, Service, eventually

DOCUMENTED = re.search(
    r"ACL SETUSER gin on >\S+ (.*?)\n```", (ROOT / "docs/redis.md").read_text(), re.S
)


def service_as(redis, rights):
    redis.client.execute_command("ACL", "SETUSER", "gin", "on", ">pw", *rights.split())
    return Service(
        redis.url.replace("//", "//gin:pw@"),
        WEB_CONCURRENCY=1,
        GIN_PACK_AFTER=0,
        GIN_RATE_LIMIT="999/hour",
    )


@pytest.mark.parametrize(
    ("rights", "warnings"),
    [("~* +@all", ["may not use the channels"] * 2), ("~* &* +@all -@dangerous", []), (None, [])],
    ids=["no channels", "nothing dangerous", "documented"],
)
def test_everything_works(own_redis, rights, warnings):
    with service_as(own_redis, rights or DOCUMENTED[1]) as service:
        client = Client(service.url)
        table = client.table(first_dealer=1, clock={"turn_seconds": 2, "on_timeout": "forfeit"})
        with table.stream() as stream:
            assert table.move(0, "pass").status == 200
            assert [event["type"] for event in stream][-1] == "game_ended"
        assert table.get("/review?wait=30").status == 200
        north, south = guests(client, 2)
        north.challenge(south, rated=True).move(0, "resign")
        assert north.post("/v1/tournaments/daily/entries").status == 200
        eventually(lambda: south.profile()["ratings"])
        assert north.call("DELETE", "/v1/players/me").status == 204
        eventually(lambda: not own_redis.keys("*:news") and not own_redis.keys("*:unpacked"))
        said = [
            line for line in service.output().splitlines() if re.search('"level":"(warn|err)', line)
        ]
    assert len(said) == len(warnings), said
    assert all(warning in line for warning, line in zip(warnings, said, strict=True))


def test_a_missing_command_is_named_at_the_start(own_redis):
    with service_as(own_redis, "~* &* +@all -@stream") as service:
        eventually(lambda: "may not run XADD" in service.output())
