"""Whole stores that releases wrote. Each has the replies that its release gave."""

import gzip
import json
from base64 import b64decode, b64encode
from contextlib import contextmanager

from ginrummy.features.players.keys import of_player
from ginrummy.platform.tokens import new_id
from tests.harness.client import Client
from tests.harness.clock import START, Clock
from tests.harness.in_process import InProcess
from tests.harness.processes import ROOT

FIRST, SECOND, PREVIOUS = RELEASES = "bd4b57c", "cfe405d", "aaad97b"
FOLDER, UNFINISHED_WORK = ROOT / "tests/fixtures/stores", ROOT / "tests/fixtures/unfinished-work"
MEANT_TO_CHANGE = "/expires_at", "/record/format", "/record/checksum", "/results/next_cursor"


def dump(redis):
    """As commands, since Redis's own format does not open in an older Redis."""
    commands = []
    for key in sorted(redis.keys()):
        match redis.type(key):
            case b"string":
                commands.append(["SET", key, redis.get(key)])
            case b"hash":
                commands.append(["HSET", key, *_flat(redis.hgetall(key).items())])
            case b"list":
                commands.append(["RPUSH", key, *redis.lrange(key, 0, -1)])
            case b"set":
                commands.append(["SADD", key, *sorted(redis.smembers(key))])
            case b"zset":
                rows = redis.zrange(key, 0, -1, withscores=True)
                commands.append(["ZADD", key, *_flat((score, name) for name, score in rows)])
            case b"stream":
                commands += (["XADD", key, id, *_flat(f.items())] for id, f in redis.xrange(key))
        if (at := redis.pexpiretime(key)) > 0:
            commands.append(
                ["PEXPIREAT", key, at] if at > START else ["PEXPIRE", key, redis.pttl(key)]
            )
    return commands


def _flat(pairs):
    return [part for pair in pairs for part in pair]


def save(name, content):
    text = json.dumps(content, default=lambda raw: {"base64": b64encode(raw).decode()})
    (FOLDER / f"{name}.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


def load(name, store, folder, source=FOLDER):
    """Put its keys into an empty store, and its files into `folder`. Return all that was saved."""
    saved = json.loads(
        gzip.decompress((source / f"{name}.json.gz").read_bytes()),
        object_hook=lambda node: b64decode(node["base64"]) if list(node) == ["base64"] else node,
    )
    for command in saved["commands"]:
        store.client.execute_command(*command)
    for path, content in saved["files"].items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    for variable in {"GIN_APPS", "GIN_ARCHIVE"} & saved["settings"].keys():
        saved["settings"][variable] = folder / saved["settings"][variable]
    return saved


@contextmanager
def opened(redis, saved, **settings):
    clock = Clock(redis)
    clock.now = saved["now"]
    with InProcess(redis, clock=clock, **saved["settings"] | settings) as service:
        yield service
        assert service.unexpected_errors() == []


def changes(before, after, place=""):
    """Later releases may add fields."""
    if isinstance(before, dict) and isinstance(after, dict):
        return [
            c for n in before for c in changes(before[n], after.get(n, "nothing"), f"{place}/{n}")
        ]
    if isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        return [c for n, each in enumerate(before) for c in changes(each, after[n], f"{place}/{n}")]
    return [(place, before, after)] * (before != after)


def assert_reads_as_before(url, saved):
    for path, headers, before in saved["reads"]:
        after = Client(url).get(path, headers=headers).json
        changed = [c for c in changes(before, after, path) if not c[0].endswith(MEANT_TO_CHANGE)]
        assert not changed, changed
    for user in (each for each in saved["users"] if each["key"]):
        again = Client(url, {"X-API-Key": user["key"]}).post("/v1/players", user["body"])
        assert again["player"]["id"] == user["id"]


def copy_a_player(redis, player_id, count):
    """Return the keys of so many more players like this one."""
    stored, made = redis.dump(of_player(player_id).player), []
    with redis.pipeline(transaction=False) as batch:
        for id in (new_id() for _ in range(count)):
            made.append(of_player(id).player)
            batch.restore(made[-1], 0, stored)
        batch.execute()
    return made
