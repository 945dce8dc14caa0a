"""Short codes for open seats, which can be read aloud. Each points to its seat for a day."""

from itertools import count

from ginrummy.platform.codes import as_written
from ginrummy.platform.http.problems import Refused
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.keys import prefix
from ginrummy.platform.times import DAY
from ginrummy.platform.tokens import RequestSecrets, digest


def short_code_for(redis: Redis, now: int, secrets: RequestSecrets, seat: int) -> str:
    """A repeat of the request gets the same code."""
    target = f"{secrets.id()} {seat} "
    for code in (secrets.short_code(seat, attempt) for attempt in count()):
        terms = f"{target}{now + DAY}", "NX", "GET", "PX", DAY
        known = redis.write("SET", _key_of(code), *terms)
        if known is None or known.decode().startswith(target):
            break
    return code


def seat_behind(redis: Redis, now: int, code: str) -> tuple[str, int]:
    """The game's id and the seat's number."""
    found = (redis.text("GET", _key_of(as_written(code))) or "").split()
    if not found or int(found[2]) < now:
        raise Refused("invitation_not_found")
    return found[0], int(found[1])


def _key_of(code: str) -> str:
    return f"{prefix(digest(code))}invitation:{digest(code)}"
