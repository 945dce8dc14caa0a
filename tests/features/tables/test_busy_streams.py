"""A busy worker gathers a quick game's changes. Its streams must still get each one."""

from unittest.mock import patch

import pytest

from ginrummy.features.tables.live import feeds
from ginrummy.platform import load
from tests.harness.client import Client
from tests.harness.in_process import InProcess

pytestmark = pytest.mark.every_topology

CATCH_UP = feeds.Pace._catch_up


@pytest.fixture
def gathered():
    """The tasks that busy workers have put off. They wait until the test runs them."""
    paces = []
    with (
        patch.object(load, "is_busy", lambda: True),
        patch.object(feeds.Pace, "_catch_up", autospec=True, side_effect=paces.append),
    ):
        yield paces


def pass_on(service, gathered):
    service.let_waiting_clients_run()
    while gathered:
        CATCH_UP(gathered.pop())
        service.run_due_work()


@pytest.mark.parametrize("moves_at_once", [2, 7, 99])
def test_moves_on_two_workers_reach_the_streams_of_both(redis, gathered, moves_at_once):
    with InProcess(redis, workers=2) as service:
        clients = [Client(url) for url in service.urls]
        table = clients[0].table(rules={"target_score": 1000})
        with table.stream(0, via=clients[0]) as first, table.stream(1, via=clients[1]) as second:
            seen = [[next(first)], [next(second)]]
            for number in range(30):
                table.client = clients[number // 3 % 2]
                table.play(1)
                if number % moves_at_once == 0:
                    pass_on(service, gathered)
            table.move(0, "resign")
            assert gathered
            pass_on(service, gathered)
            assert [[*seen[0], *first], [*seen[1], *second]] == [table.events(0), table.events(1)]


def test_a_game_at_a_persons_pace_never_waits(redis, gathered):
    with InProcess(redis, workers=2) as service:
        table = Client(service.urls[0]).table()
        with table.stream(via=Client(service.urls[1])) as stream:
            next(stream)
            for id in (2, 3, 4):
                service.advance(1)
                table.play(1)
                assert next(stream)["id"] == id
        assert not gathered
