"""Parties take turns at games of bots alone. Each has a line, and only its front is played."""

from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.storage import keys
from ginrummy.features.tables.table import Table
from ginrummy.platform import parties
from ginrummy.platform.redis.keys import prefix
from ginrummy.platform.times import HOUR

KEYS = "bot-line:.+"
FRONT, FRONT_FOR_AN_APP = 1, 8
_OF_AN_APP = "app-"


def current_line() -> str | None:
    """Its name is stored with the game, so it is too short to tell an address from."""
    party = parties.current.get()
    return party and _OF_AN_APP * party.is_app + party.name[:4]


def is_at_the_front(tables: Tables, table: Table) -> bool:
    """A game that is not waits with no job. Its timer brings it here again now and then."""
    if table.line is None:
        return True
    line = _key(table.line)
    *_, front = tables.service.redis.write_together(
        ("ZADD", line, "NX", tables.now(), table.id),
        ("PEXPIRE", line, HOUR),
        ("ZRANGE", line, 0, _front_of(table.line) - 1),
    )
    if table.id.encode() in front:
        return True
    for game_id in map(bytes.decode, front):
        if not _is_playing(tables, game_id):  # it was deleted or aborted
            leave(tables, table.line, game_id)
    return False


def leave(tables: Tables, line: str, game_id: str) -> None:
    """Start the game that then comes to the front."""
    redis, last = tables.service.redis, _front_of(line) - 1
    while redis.write("ZREM", _key(line), game_id):
        if not (following := redis.read("ZRANGE", _key(line), last, last)):
            return
        if _is_playing(tables, game_id := following[0].decode()):
            redis.enqueue(keys.BOT_JOBS, game_id, tables.now())
            return


def _is_playing(tables: Tables, game_id: str) -> bool:
    return bool(tables.visit(game_id, lambda table: table.bot_on_turn))


def _front_of(line: str) -> int:
    return FRONT_FOR_AN_APP if line.startswith(_OF_AN_APP) else FRONT


def _key(line: str) -> str:
    return f"{prefix(line)}bot-line:{line}"
