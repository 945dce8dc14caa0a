"""The stored standings. An entrant's score gives their place.

One who is barred has no place, and their score waits in `barred`, in case the bar is lifted.
"""

from functools import partial
from math import ceil
from typing import NamedTuple

import msgspec

from ginrummy.features.tournaments.keys import TournamentKeys, keys_of
from ginrummy.features.tournaments.tournament import Row, Tournament
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.errors import retry_on_conflict
from ginrummy.platform.redis.transaction import Transaction

NO_PLACE = -(2**50)  # less an entrant's number, so that those with none stand in order of entry
A_POINT = 2**24  # of a contest's margin. Below that, the score says who finished first.


class Line(NamedTuple):
    position: int
    number: int
    player_id: str
    row: Row
    rank: int
    has_a_place: bool
    has_withdrawn: bool
    is_paused: bool


@retry_on_conflict
def read_lines(
    redis: Redis, tournament: Tournament, first: int, limit: int, around: str | None
) -> tuple[list[Line], int] | None:
    """Some lines, and how many there are in all. None if `around` has no line.

    A rank counts the lines that are better now, so ranks close up after an erasure or a bar.
    """
    own = keys_of(tournament.id)
    with redis.transaction(losable=True) as page:  # only so that its rows fit its order
        if around:
            number = redis.number("HGET", own.numbers, around)
            if (rank := page.read("ZREVRANK", own.standings, number)) is None:
                return None
            first = max(0, rank - limit // 2)
        if not (scores := page.scores(own.standings, first, first + limit - 1, "REV")):
            return [], 0
        stored, ids = page.read_all([("HMGET", key, *scores) for key in (own.rows, own.entrants)])
    rows = [msgspec.json.decode(each, type=Row) for each in stored]
    best = map(partial(_best_equal_score, tournament), scores.values(), rows)
    size, backs, *counts = redis.read_all(
        [
            ("ZCARD", own.standings),
            ("HMGET", own.tournament, *(f"back:{number}" for number in scores)),
            *(("ZCOUNT", own.standings, f"({score}", "+inf") for score in best),
            *(("SISMEMBER", own.withdrawn, number) for number in scores),
        ]
    )
    can_pause, lines = tournament.format == "swiss" and not tournament.is_over, []
    for n, (key, score) in enumerate(scores.items()):
        is_paused = can_pause and int(backs[n] or 0) < rows[n].missed_round
        flags = score > NO_PLACE, bool(counts[len(rows) + n]), is_paused
        lines.append(Line(first + n + 1, int(key), ids[n].decode(), rows[n], counts[n] + 1, *flags))
    return lines, size


def set_line(
    change: Transaction, own: TournamentKeys, number: int, row: Row, score: int, *, is_barred: bool
) -> None:
    change.write("HSET", own.rows, number, msgspec.json.encode(row))
    if is_barred:
        change.write("HSET", own.barred, number, score)
    else:
        change.write("ZADD", own.standings, score, number)


def change_line(
    change: Transaction, own: TournamentKeys, number: int, row: Row, score: int
) -> None:
    """Unless its player has been erased."""
    is_there, is_barred = change.read_all([("HEXISTS", k, number) for k in (own.rows, own.barred)])
    if is_there:
        set_line(change, own, number, row, score, is_barred=is_barred)


def take_place(change: Transaction, own: TournamentKeys, number: int) -> None:
    reads = ("ZSCORE", own.standings, number), ("PEXPIRETIME", own.standings)
    score, expires_at = change.read_all(reads)
    change.write("HSETNX", own.barred, number, score)
    change.write("ZADD", own.standings, NO_PLACE - number, number)
    if expires_at > 0:
        change.write("PEXPIREAT", own.barred, expires_at)


def _best_equal_score(tournament: Tournament, score: float, row: Row) -> int:
    if score <= NO_PLACE:
        return NO_PLACE
    if tournament.format == "same_deals":
        return ceil(score / A_POINT) * A_POINT
    return 1 - row.rank if row.rank else int(score)
