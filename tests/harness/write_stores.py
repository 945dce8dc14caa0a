"""python -m tests.harness.write_stores COMMIT CHECKOUT: have that release write its fixtures.

Its clock is set to the tests' own, so that nothing in a fixture ever expires.
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

from tests.harness import stores
from tests.harness.client import Client
from tests.harness.clock import START
from tests.harness.events import Event
from tests.harness.people import SECRET, Person, Provider
from tests.harness.processes import RedisServer, eventually, service_from
from tests.harness.stores import FIRST, SECOND

SHIFTED_CLOCK = """import time
real = time.time_ns
time.time_ns = lambda: real() + {}
time.time = lambda: time.time_ns() / 1e9
"""
NOWHERE = "http://127.0.0.1:9/never-answers"


class Writer:
    def __init__(self, commit, redis, folder):
        self.commit, self.redis, self.folder = commit, redis, folder
        self.shift = START * 10**6 - time.time_ns()
        self.reads, self.games, self.users, self.finished = [], [], [], []

    def serve(self, **settings):
        paths = {
            n: self.folder / settings[n] for n in {"GIN_APPS", "GIN_ARCHIVE"} & settings.keys()
        }
        shutil.copytree(Path(sys.argv[2], "service"), self.folder / "service", dirs_exist_ok=True)
        service = service_from(self.folder, self.redis.url, **settings | paths)
        (self.folder / "service/sitecustomize.py").write_text(SHIFTED_CLOCK.format(self.shift))
        return service

    def fill(self, service, key=None, *, has_ratings=True):
        backend = Client(service.url, {"X-API-Key": key} if key else {}, checked=False)
        playing = backend.table(rules={"max_hands": 2}, clock={"turn_seconds": 86400})
        ended = backend.table(rules={"max_hands": 1}, metadata={"room": "7"})
        playing.play(5), ended.play()
        self.note_game(playing, key)
        self.note_reads(ended, key)
        if self.commit != FIRST:
            self.fill_with_players(backend, key, has_ratings=has_ratings)

    def fill_with_players(self, backend, key, *, has_ratings):
        bodies = [
            {"name": name, "external_id": key and f"{key} {name}"} for name in ("North", "South")
        ]
        north, south = people = [Person(backend, backend.post("/v1/players", b)) for b in bodies]
        self.users += (
            {"key": key, "body": b, "id": p.id, "token": p.token}
            for b, p in zip(bodies, people, strict=True)
        )
        ended, playing = north.challenge(south, rated=has_ratings), north.challenge(south)
        ended.play(6), ended.move(1, "resign"), playing.play(3)
        self.note_game(playing, key)
        self.note_reads(ended, key)
        cup = Event(backend if key else north, people, format="knockout")
        cup.start()
        south.resign(cup.games(1)[0]["id"])
        cup.when("finished")
        south.post("/v1/tournaments/daily/entries")
        paths = ["/v1/players/me", "/v1/players/me/games", cup.path, "/v1/tournaments/daily"]
        paths += ["/v1/tournaments", *["/v1/leaderboards/classic"] * has_ratings]
        if self.commit != SECOND:
            north.befriend(south), south.befriend(north)
            paths.append("/v1/players/me/inbox?all=true")
        self.reads += ((path, north.client.headers) for path in paths)
        self.reads += [("/v1/results", backend.headers)] * bool(key)

    def note_game(self, table, key):
        self.games.append({"id": table.id, "tokens": list(table.tokens.items()), "key": key})

    def note_reads(self, table, key):
        headers = {"Authorization": f"Bearer {table.tokens[0]}"}
        self.reads += (
            (table.path + part, headers) for part in ("", "/events", "/scores", "/record")
        )
        self.finished.append({"id": table.id, "key": key, "has_players": "p_" in table.tokens[0]})

    def save(self, service, name, settings):
        eventually(lambda: not self.redis.keys("*:news"))
        time.sleep(3)  # for games to be packed and archived
        client = Client(service.url, checked=False)
        reads = [(path, headers, client.get(path, headers=headers)) for path, headers in self.reads]
        assert {reply.status for *_, reply in reads} == {200}, reads
        service.stop()
        paths = [*self.folder.glob("*.toml"), *self.folder.glob("archive/**/*.gz")]
        content = {
            "settings": settings,
            "now": (time.time_ns() + self.shift) // 10**6,
            "commands": stores.dump(self.redis.client),
            "files": {str(path.relative_to(self.folder)): path.read_bytes() for path in paths},
            "reads": [(path, headers, reply.json) for path, headers, reply in reads],
            "games": self.games,
            "finished": self.finished,
            "users": self.users,
        }
        stores.save(f"{self.commit}-{name}", content)


def with_keys(writer, name, *keys):
    settings = {
        "GIN_API_KEYS": ",".join(keys),
        "GIN_WEBHOOK_URL": NOWHERE,
        "GIN_WEBHOOK_SECRET": SECRET,
    }
    with writer.serve(**settings, GIN_PACK_AFTER=1) as service:
        for key in keys or [None]:
            writer.fill(service, key)
        writer.save(service, name, settings)


def with_an_apps_file(writer, name):
    """Two keys were apps of their own before they moved into `shop`."""
    with writer.serve(GIN_API_KEYS="one,two") as service:
        writer.fill(service, "one"), writer.fill(service, "two", has_ratings=False)
        eventually(lambda: not writer.redis.keys("*:news"))
    writer.reads = [read for read in writer.reads if "daily" not in read[0]]
    settings = {"GIN_APPS": "apps.toml"}
    if writer.commit != SECOND:
        settings["GIN_ARCHIVE"] = "archive"
    with Provider() as provider:
        provider.add_key("key", "RS256")
        (writer.folder / "apps.toml").write_text(
            '[apps.shop]\nkeys = ["one", "two"]\n[apps.club]\nkeys = ["club"]\n'
            + provider.settings()
        )
        with writer.serve(**settings, GIN_ARCHIVE_AFTER=0) as service:
            writer.fill(service, "club")
            assert (
                Client(service.url, checked=False)
                .post("/v1/players", {"id_token": provider.token("42", "key")})
                .status
                == 201
            )
            writer.save(service, name, settings)


if __name__ == "__main__":
    commit = sys.argv[1]
    kinds = [
        (with_keys, "no-keys"),
        (with_keys, "one-key", "one"),
        (with_keys, "two-keys", "one", "two"),
    ]
    for write, *terms in kinds + [(with_an_apps_file, "apps-file")] * (commit != FIRST):
        with RedisServer() as redis, tempfile.TemporaryDirectory() as folder:
            write(Writer(commit, redis, Path(folder)), *terms)
