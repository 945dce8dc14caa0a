"""Games move to the archive while workers are killed and the store goes away."""

import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import obstore
import pytest
from obstore.store import LocalStore

from tests.harness.archive import S3Server, answers, text_of
from tests.harness.client import Client
from tests.harness.people import guest
from tests.harness.processes import RedisServer, Service, eventually

GAMES = 150


@pytest.fixture(scope="module")
def played():
    with RedisServer() as redis, Service(redis.url) as service, ThreadPoolExecutor(6) as pool:
        client = Client(service.url, checked=False)
        names = [uuid.uuid4().hex for _ in range(20)]
        people = [guest(client, name) for name in names]

        def play(number):
            north, south = people[number % 20], people[(number + 1) % 20]
            table = north.challenge(south, private=number % 3 == 0, rules={"max_hands": 1})
            if table.play(1000 if number % 50 == 0 else 2)["status"] == "playing":
                table.move(0, "resign")
            view, *rest = answers(table)
            return table, [view | {"expires_at": None}, *rest]

        before = dict(pool.map(play, range(GAMES)))
        service.stop()
        return redis.snapshot(), before, people, names


@pytest.mark.parametrize("kind", ["folder", "s3"])
def test_every_game_answers_as_before(own_redis, tmp_path, played, kind):
    snapshot, before, people, names = played
    own_redis.restore(snapshot)
    with ExitStack() as stack:
        pool, folder = stack.enter_context(ThreadPoolExecutor(6)), tmp_path / "games"
        if kind == "s3":
            s3 = stack.enter_context(S3Server())
            settings, stop, start, files = s3.settings, s3.kill, s3.start, s3.files()
        else:
            settings, files = {"GIN_ARCHIVE": folder}, LocalStore(tmp_path)
            stop, start = (
                lambda: folder.rename(tmp_path / "away"),
                lambda: (tmp_path / "away").rename(folder),
            )
        settings = settings | {"WEB_CONCURRENCY": 2, "GIN_ARCHIVE_AFTER": 0}
        service = stack.enter_context(Service(own_redis.url, **settings))
        client = Client(service.url, checked=False)
        for table in before:
            table.client.url = service.url

        def left():
            return {key[-20:].decode() for key in own_redis.keys("*}:" + "?" * 20)} & {
                each.id for each in before
            }

        eventually(lambda: len(left()) < 0.95 * GAMES, 60, 0.01)
        service.workers()[0].kill()
        eventually(lambda: len(left()) < 0.8 * GAMES, 60, 0.01)
        stop()
        waiting = left()
        moved = next(table for table in before if table.id not in waiting)
        assert (len(waiting) > 0, moved.get().status, client.post("/v1/games").status) == (
            True,
            503,
            201,
        )
        start()
        service.workers()[-1].kill()
        eventually(lambda: not left(), 180, 0.5)

        assert dict(zip(before, pool.map(answers, before), strict=True)) == before
        refusals = list(pool.map(lambda table: client.get(table.path).code, before))
        assert refusals == ["game_is_private" if n % 3 == 0 else None for n in range(GAMES)]
        people[0].call("DELETE", "/v1/players/me")
        paths = [
            each["path"] for each in obstore.list(files).collect() if each["path"].endswith(".gz")
        ]
        text = text_of(bytes(files.get(path).bytes()) for path in paths)
        assert (len(paths), [name for name in names if name in text]) == (GAMES, [])
