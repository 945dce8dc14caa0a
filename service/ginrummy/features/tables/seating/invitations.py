"""Short codes for open seats, which can be read aloud. Each points to its seat for a day."""

from itertools import count

from ginrummy.features.tables.access import seat_of
from ginrummy.features.tables.context import Tables
from ginrummy.messages import Message
from ginrummy.platform.codes import as_written
from ginrummy.platform.http.callers import Caller
from ginrummy.platform.http.problems import Refused
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.keys import prefix
from ginrummy.platform.times import DAY, HOUR
from ginrummy.platform.tokens import RequestSecrets, digest


def short_code_for(tables: Tables, secrets: RequestSecrets, game_id: str, seat: int) -> str:
    """The same secrets give the same code."""
    target = f"{game_id} {seat} "
    for code in (secrets.short_code(seat, attempt) for attempt in count()):
        terms = f"{target}{tables.now() + DAY}", "NX", "GET", "PX", DAY
        known = tables.service.redis.write("SET", _key_of(code), *terms)
        if known is None or known.decode().startswith(target):
            break
    return code


def invite_again(tables: Tables, caller: Caller, game_id: str, number: int) -> str:
    """A code for a seat that is still open. Its earlier codes go on working."""
    table, now = tables.store.find(game_id), tables.now()
    own = table.seats[seat_of(table, caller)]
    # Whoever was invited cannot invite, and a backend chooses its own guests.
    if own.join_code_hash or not own.joined_at or table.created_by == "app":
        raise Refused("not_allowed", Message("not_the_inviter"))
    seat = table.seats[number] if number < len(table.seats) else None
    if not (seat and seat.join_code_hash) or seat.joined_at or table.game.ending:
        raise Refused("seat_taken", Message("seat_is_not_open"))
    # One code an hour, so that asking often stores no more.
    secrets = RequestSecrets(f"{seat.join_code_hash} {now // HOUR}".encode())
    return short_code_for(tables, secrets, table.id, number)


def seat_behind(redis: Redis, now: int, code: str) -> tuple[str, int]:
    """The game's id and the seat's number."""
    found = (redis.text("GET", _key_of(as_written(code))) or "").split()
    if not found or int(found[2]) < now:
        raise Refused("invitation_not_found")
    return found[0], int(found[1])


def _key_of(code: str) -> str:
    return f"{prefix(digest(code))}invitation:{digest(code)}"
