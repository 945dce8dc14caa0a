"""The Redis keys of a tournament. They are on one cluster slot, with its director's job."""

from functools import lru_cache
from typing import NamedTuple

from ginrummy.platform.http.problems import Refused
from ginrummy.platform.redis.keys import prefix
from ginrummy.platform.tokens import ID


class TournamentKeys(NamedTuple):
    tournament: str
    numbers: str  # by player id
    entrants: str  # player ids by number
    withdrawn: str
    outcomes: str  # by game id
    games: str
    rows: str
    standings: str
    barred: str  # the scores of those who have no place, in case they get it back
    attempts: str  # in a contest, until its end: a keyed hash of each entrant's identities


@lru_cache(maxsize=1024)
def keys_of(id: str) -> TournamentKeys:
    if not ID.fullmatch(id):
        raise Refused("tournament_not_found")
    own = f"{prefix(id)}tournament:{id}"
    names = (f"{own}:{name}" for name in TournamentKeys._fields[1:])
    return TournamentKeys._make((own, *names))
