"""Stored tournaments. One tournament's keys are on one cluster slot, with its director's timer."""

import hmac
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, get_args

import msgspec

from ginrummy.features.players.store import Player
from ginrummy.features.tournaments.planning import Plan
from ginrummy.features.tournaments.tournament import (
    KEPT_MS,
    Match,
    Outcome,
    Row,
    Status,
    Tournament,
)
from ginrummy.platform.apps import key_of
from ginrummy.platform.greenlets import raise_first
from ginrummy.platform.http.problems import Refused
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.errors import Conflict
from ginrummy.platform.redis.keys import prefix
from ginrummy.platform.redis.pipeline import Argument
from ginrummy.platform.redis.scripts import Script
from ginrummy.platform.times import DAY, Now
from ginrummy.platform.tokens import ID

DIRECTOR = "tournaments"
RANK_AGAIN_MS = 700  # so that a round's results are ranked a few at a time

_RESCHEDULE, _INDEX, _SUMMARY = (
    Script(__package__, name) for name in ("reschedule", "index", "summary")
)
_SAVE, _ENTER, _LEAVE, _RECORD, _STANDINGS, _BAR, _VOID = (
    Script(__package__, name, uses="places")
    for name in ("save", "enter", "leave", "record", "standings", "bar", "void")
)
_LISTS = ("all", *get_args(Status))
_LISTED_MS = 500 * DAY  # longer than any tournament can wait, run and then be kept
_encode, _decode = msgspec.json.encode, msgspec.json.decode


class _Keys(NamedTuple):
    tournament: str
    numbers: str  # by player id
    entrants: str  # player ids by number
    withdrawn: str
    outcomes: str  # by game id
    games: str
    rows: str
    standings: str
    barred: str  # see places.lua
    attempts: str  # in a contest, until its end: a keyed hash of each entrant's identities
    director: str


@lru_cache(maxsize=1024)
def _keys(id: str) -> _Keys:
    if not ID.fullmatch(id):
        raise Refused("tournament_not_found")
    own = f"{prefix(id)}tournament:{id}"
    names = (f"{own}:{name}" for name in _Keys._fields[1:-1])
    return _Keys._make((own, *names, prefix(id) + DIRECTOR))


class Saved(NamedTuple):
    tournament: Tournament
    state: bytes  # as stored, for the compare-and-set
    changes: int  # counts results and withdrawals
    looked_at: int  # when the director last read the games that have no outcome


class Summary(NamedTuple):
    tournament: Tournament
    entrants: int
    may_have_entered: bool  # the player who asks


class Line(NamedTuple):
    position: int
    number: int
    player_id: str
    row: Row
    rank: int
    has_a_place: bool
    has_withdrawn: bool
    is_paused: bool


class TournamentStore:
    def __init__(self, redis: Redis, now: Now) -> None:
        self._redis, self._now = redis, now

    def read(self, id: str) -> Saved:
        fields = "state", "changes", "looked_at"
        state, changes, looked_at = self._redis.command("HMGET", _keys(id).tournament, *fields)
        if state is None:
            raise Refused("tournament_not_found")
        return Saved(_decode(state, type=Tournament), state, int(changes or 0), int(looked_at or 0))

    def summaries(self, ids: Sequence[str], player_id: str | None) -> list[Summary]:
        """Of those that have not expired, in one trip to each server."""
        calls = [(_keys(id)[:2], [player_id or ""]) for id in ids]
        return [
            Summary(_decode(state, type=Tournament), count, bool(has_entered))
            for state, count, has_entered in raise_first(self._redis.run_all(_SUMMARY, calls))
            if state
        ]

    def name_of(self, id: str) -> str | None:
        state = self._redis.command("HGET", _keys(id).tournament, "state")
        return _decode(state, type=Tournament).name if state else None

    def save(
        self,
        before: Saved | None,
        after: Tournament,
        *,
        fields: Mapping[str, object] = {},
        games: Sequence[Match] = (),
        standings: Mapping[int, Row] = {},
        pause: bool = False,
    ) -> None:
        """Store all of it, or raise Conflict. The director looks next, with `pause` a bit later."""
        writes: list[Argument] = []
        for name, value in fields.items():
            writes += "field", name, _encode(value)
        for match in games:
            writes += "game", "", _encode(match)
        for place, (number, row) in enumerate(standings.items()):
            writes += "row", number, _encode(row), "place", number, -place
        if not self._redis.call(
            _SAVE,
            _keys(after.id)._asdict(),
            *writes,
            id=after.id,
            expected=before.state if before else None,
            state=_encode(after),
            takes_entries=int(after.takes_entries),
            due_at=self._now() + RANK_AGAIN_MS * pause,
            expires_at=after.stage == "done" and self._now() + KEPT_MS,
            durable=True,
        ):
            raise Conflict

    def reschedule(self, saved: Saved, until: int | None) -> None:
        id, soon = saved.tournament.id, self._now() + RANK_AGAIN_MS
        self._call(
            _RESCHEDULE, id, id=id, state=saved.state, changes=saved.changes, later=until, soon=soon
        )

    def note_look(self, id: str) -> None:
        self._redis.command("HSET", _keys(id).tournament, "looked_at", self._now())

    def enter(self, tournament: Tournament, player: Player) -> int:
        is_contest = tournament.format == "same_deals"
        row = _encode(Row(points=None if is_contest else 0))
        identities = (f"{provider} {subject}" for provider, subject in player.identities.items())
        marks = [
            hmac.digest(tournament.secret.encode(), each.encode(), "sha256")[:12]
            for each in identities
        ]
        number = self._redis.call(
            _ENTER,
            _keys(tournament.id)._asdict(),
            *marks * is_contest,
            player=player.id,
            most=tournament.max_players,
            row=row,
            has_own_game=is_contest,
            is_barred=not player.is_ranked(self._now()),
            durable=True,
        )
        return int(number)

    def come_back(self, tournament: Tournament, number: int) -> None:
        """A no-show up to this round no longer keeps the entrant from being paired."""
        key = _keys(tournament.id).tournament
        self._redis.command("HSET", key, f"back:{number}", tournament.round, durable=True)

    def paused(self, id: str, rows: Mapping[int, Row]) -> set[int]:
        missed = {number: row.missed_round for number, row in rows.items() if row.missed_round}
        fields = [f"back:{number}" for number in missed]
        back = self._redis.command("HMGET", _keys(id).tournament, *fields) if fields else []
        return {each for each, at in zip(missed, back, strict=True) if int(at or 0) < missed[each]}

    def plan(self, id: str) -> Plan:
        stored = self._redis.command("HGET", _keys(id).tournament, "plan")
        return _decode(stored or b"[]", type=Plan)

    def leave(self, tournament: Tournament, player_id: str, *, erase: bool) -> int | None:
        id, is_contest = tournament.id, tournament.format == "same_deals"
        number = self._call(
            _LEAVE,
            id,
            id=id,
            player=player_id,
            erase=erase,
            is_contest=is_contest,
            now=self._now(),
        )
        return None if number is None else int(number)

    def set_barred(self, tournament: Tournament, player_id: str, *, is_barred: bool) -> None:
        is_contest = tournament.format == "same_deals"
        self._call(
            _BAR, tournament.id, player=player_id, is_barred=is_barred, is_contest=is_contest
        )

    def void(self, id: str, number: int) -> None:
        self._call(_VOID, id, number=number, row=_encode(Row(points=None, played=1, is_out=True)))

    def record(
        self, id: str, game_id: str, outcome: Outcome, line: tuple[int, Row] | None = None
    ) -> None:
        self._call(
            _RECORD,
            id,
            id=id,
            game=game_id,
            outcome=_encode(outcome),
            now=self._now(),
            soon=self._now() + RANK_AGAIN_MS,
            number=line[0] if line else None,
            row=_encode(line[1]) if line else None,
            margin=outcome.margin if outcome.is_complete else None,
        )

    def _call(self, script: Script, id: str, /, **named: Argument | None) -> Any:
        return self._redis.call(script, _keys(id)._asdict(), durable=True, **named)

    def number_of(self, id: str, player_id: str) -> int | None:
        number = self._redis.command("HGET", _keys(id).numbers, player_id)
        return None if number is None else int(number)

    def entrant_count(self, id: str) -> int:
        return int(self._redis.command("HLEN", _keys(id).numbers))

    def entrants(self, id: str) -> dict[int, str]:
        flat = self._redis.command("HGETALL", _keys(id).entrants)
        return {int(number): player.decode() for number, player in _pairs(flat)}

    def player_ids(self, id: str, numbers: Sequence[int | None]) -> list[str | None]:
        wanted = [number or 0 for number in numbers]
        found = self._redis.command("HMGET", _keys(id).entrants, *wanted) if wanted else []
        return [each and each.decode() for each in found]

    def withdrawn(self, id: str) -> set[int]:
        return set(map(int, self._redis.command("SMEMBERS", _keys(id).withdrawn)))

    def seeds(self, id: str) -> list[int]:
        stored = self._redis.command("HGET", _keys(id).tournament, "seeds")
        return _decode(stored or b"[]", type=list[int])

    def rounds(self, id: str, count: int) -> list[list[Match]]:
        names = [f"round:{number}" for number in range(1, count + 1)]
        stored = self._redis.command("HMGET", _keys(id).tournament, *names) if names else []
        return [_decode(each, type=list[Match]) for each in stored]

    def games(self, id: str, first: int, count: int) -> list[Match]:
        last = first + count - 1
        rows = self._redis.command("LRANGE", _keys(id).games, first, last) if count > 0 else []
        return [_decode(row, type=Match) for row in rows]

    def game_count(self, id: str) -> int:
        return int(self._redis.command("LLEN", _keys(id).games))

    def outcome_count(self, id: str) -> int:
        return int(self._redis.command("HLEN", _keys(id).outcomes))

    def outcomes(self, id: str, game_ids: Sequence[str] | None = None) -> dict[str, Outcome]:
        """Those of some games, or of all."""
        key = _keys(id).outcomes
        if game_ids is None:
            found = _pairs(self._redis.command("HGETALL", key))
        else:
            rows = self._redis.command("HMGET", key, *game_ids) if game_ids else []
            found = zip(map(str.encode, game_ids), rows, strict=True)
        return {game.decode(): _decode(raw, type=Outcome) for game, raw in found if raw}

    def standings(
        self, tournament: Tournament, first: int, limit: int, around: str | None
    ) -> tuple[list[Line], int] | None:
        """Some lines, and how many there are in all. None if `around` has no line."""
        found = self._redis.call(
            _STANDINGS,
            _keys(tournament.id)._asdict(),
            first=first,
            limit=limit,
            around=around,
            is_contest=tournament.format == "same_deals",
        )
        if not found:
            return None
        (first, size, stored), lines = found, []
        can_pause = tournament.format == "swiss" and not tournament.is_over
        for position, (number, id, raw, rank, placed, withdrawn, back) in enumerate(
            stored, first + 1
        ):
            row = _decode(raw, type=Row)
            flags = bool(placed), bool(withdrawn), can_pause and int(back) < row.missed_round
            lines.append(Line(position, int(number), id.decode(), row, rank, *flags))
        return lines, size

    def index(self, tournament: Tournament) -> None:
        if tournament.is_unlisted:
            return
        names = [key_of(tournament.owner, f"tournaments/{name}") for name in _LISTS]
        position, oldest = f"{tournament.created_at:013d}:{tournament.id}", self._now() - _LISTED_MS
        self._redis.run(
            _INDEX, names, position, _LISTS.index(tournament.status) + 1, oldest, durable=True
        )

    def listed(
        self, app_id: str | None, status: Status | None, before: str | None, limit: int
    ) -> list[str]:
        """Positions in an app's list, the latest first. A position ends with the id."""
        key = key_of(app_id, f"tournaments/{status or 'all'}")
        start = f"({before}" if before else "+"
        found = self._redis.command("ZRANGE", key, start, "-", "BYLEX", "REV", "LIMIT", 0, limit)
        return [position.decode() for position in found]

    def note_entry(self, player_id: str, id: str) -> None:
        """The player has entered or made it."""
        key, now = _entries_key(player_id), self._now()
        self._redis.command("ZADD", key, now, id, durable=True)
        self._redis.command("ZREMRANGEBYSCORE", key, "-inf", now - _LISTED_MS)
        self._redis.command("PEXPIRE", key, _LISTED_MS)

    def entries_of(self, player_id: str, first: int = 0, last: int = -1) -> list[str]:
        """The latest first."""
        found = self._redis.command("ZRANGE", _entries_key(player_id), first, last, "REV")
        return [id.decode() for id in found]

    def forget_entry(self, player_id: str, id: str) -> None:
        self._redis.command("ZREM", _entries_key(player_id), id)


def _entries_key(player_id: str) -> str:
    return f"{prefix(player_id)}entries:{player_id}"


def _pairs(flat: list[bytes]) -> Iterator[tuple[bytes, bytes]]:
    return zip(flat[::2], flat[1::2], strict=True)
