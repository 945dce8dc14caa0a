"""Stored tournaments."""

import hmac
from collections.abc import Mapping, Sequence
from typing import NamedTuple, get_args

import msgspec

from ginrummy.features.players.store import Player
from ginrummy.features.tournaments.keys import keys_of
from ginrummy.features.tournaments.places import (
    A_POINT,
    NO_PLACE,
    Line,
    change_line,
    read_lines,
    set_line,
    take_place,
)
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
from ginrummy.platform.http.problems import Refused
from ginrummy.platform.redis.client import Redis, add_to_recent
from ginrummy.platform.redis.errors import retry_on_conflict
from ginrummy.platform.redis.keys import prefix
from ginrummy.platform.redis.pipeline import Command
from ginrummy.platform.redis.scripts import Script
from ginrummy.platform.times import DAY, Now

DIRECTOR = "tournaments"
RANK_AGAIN_MS = 700  # so that a round's results are ranked a few at a time


_ENTER = Script(__package__, "enter")
_LISTS = ("all", *get_args(Status))
_LISTED_MS = 500 * DAY  # longer than any tournament can wait, run and then be kept
_encode, _decode = msgspec.json.encode, msgspec.json.decode


class Saved(NamedTuple):
    tournament: Tournament
    state: bytes  # as stored, for the compare-and-set
    changes: int  # counts results and withdrawals
    looked_at: int  # when the director last read the games that have no outcome


class Summary(NamedTuple):
    tournament: Tournament
    entrants: int
    may_have_entered: bool  # the player who asks


class TournamentStore:
    def __init__(self, redis: Redis, now: Now) -> None:
        self._redis, self._now = redis, now

    def read(self, id: str) -> Saved:
        fields = "state", "changes", "looked_at"
        state, changes, looked_at = self._redis.read("HMGET", keys_of(id).tournament, *fields)
        if state is None:
            raise Refused("tournament_not_found")
        return Saved(_decode(state, type=Tournament), state, int(changes or 0), int(looked_at or 0))

    def summaries(self, ids: Sequence[str], player_id: str | None) -> list[Summary]:
        """Of those that have not expired, in one trip to each server."""
        reads: list[Command] = []
        for own in map(keys_of, ids):
            reads += ("HGET", own.tournament, "state"), ("HLEN", own.numbers)
            reads.append(("HEXISTS", own.numbers, player_id or ""))
        replies = iter(self._redis.read_all(reads))
        return [
            Summary(_decode(state, type=Tournament), count, bool(has_entered))
            for state, count, has_entered in zip(replies, replies, replies, strict=True)
            if state
        ]

    def name_of(self, id: str) -> str | None:
        state = self._redis.read("HGET", keys_of(id).tournament, "state")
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
        own, now = keys_of(after.id), self._now()
        with self._redis.transaction() as change:
            change.expect(before and before.state, "HGET", own.tournament, "state")
            own_fields = {"state": after, "takes_entries": int(after.takes_entries)}
            for name, value in {**own_fields, **fields}.items():
                change.write("HSET", own.tournament, name, _encode(value))
            for match in games:
                change.write("RPUSH", own.games, _encode(match))
            if standings:
                change.read("HLEN", own.entrants)  # so that an erased player's row stays gone
                entrants, barred = self.entrants(after.id), change.fields(own.barred)
                for place, (number, row) in enumerate(standings.items()):
                    if number in entrants:
                        set_line(change, own, number, row, -place, is_barred=str(number) in barred)
            if after.stage == "done":
                change.write("UNLINK", own.attempts)
                for key in own:
                    change.write("PEXPIREAT", key, now + KEPT_MS)
            change.enqueue(DIRECTOR, after.id, now + RANK_AGAIN_MS * pause)

    def note_look(self, id: str) -> None:
        self._redis.write("HSET", keys_of(id).tournament, "looked_at", self._now())

    def enter(self, tournament: Tournament, player: Player) -> int:
        is_contest = tournament.format == "same_deals"
        row = _encode(Row(points=None if is_contest else 0))
        identities = (f"{provider} {subject}" for provider, subject in player.identities.items())
        marks = [
            hmac.digest(tournament.secret.encode(), i.encode(), "sha256")[:12] for i in identities
        ]
        flags = int(is_contest), int(not player.is_ranked(self._now()))
        terms = player.id, tournament.max_players, row, NO_PLACE
        names = keys_of(tournament.id)
        return int(self._redis.run(_ENTER, names, *terms, *flags, *marks * is_contest))

    def come_back(self, tournament: Tournament, number: int) -> None:
        """A no-show up to this round no longer keeps the entrant from being paired."""
        key = keys_of(tournament.id).tournament
        self._redis.write("HSET", key, f"back:{number}", tournament.round)

    def paused(self, id: str, rows: Mapping[int, Row]) -> set[int]:
        missed = {number: row.missed_round for number, row in rows.items() if row.missed_round}
        back = self._redis.values(keys_of(id).tournament, [f"back:{number}" for number in missed])
        return {each for each, at in zip(missed, back, strict=True) if int(at or 0) < missed[each]}

    def plan(self, id: str) -> Plan:
        stored = self._redis.read("HGET", keys_of(id).tournament, "plan")
        return _decode(stored or b"[]", type=Plan)

    @retry_on_conflict
    def leave(self, tournament: Tournament, player_id: str, *, erase: bool) -> int | None:
        """Return their number. Before the start, or with `erase`, nothing of the entry stays."""
        own, is_contest = keys_of(tournament.id), tournament.format == "same_deals"
        with self._redis.transaction() as change:
            if not (number := change.number("HGET", own.numbers, player_id)):
                return None
            if erase or (change.number("HGET", own.tournament, "takes_entries") and not is_contest):
                change.write("HDEL", own.numbers, player_id)
                change.write("ZREM", own.standings, number)
                for key in (own.entrants, own.rows, own.barred):
                    change.write("HDEL", key, number)
            elif not change.read("SISMEMBER", own.withdrawn, number):
                change.write("SADD", own.withdrawn, number)
                change.write("HINCRBY", own.tournament, "changes", 1)
                change.enqueue(DIRECTOR, tournament.id, self._now())
                if is_contest:
                    take_place(change, own, number)
        return number

    @retry_on_conflict
    def set_barred(self, tournament: Tournament, player_id: str, *, is_barred: bool) -> None:
        """Take a player's place, or give it back unless they have left a contest."""
        own = keys_of(tournament.id)
        with self._redis.transaction() as change:
            if (number := change.number("HGET", own.numbers, player_id)) and is_barred:
                take_place(change, own, number)
            elif (score := change.read("HGET", own.barred, number)) and not (
                tournament.format == "same_deals"
                and change.read("SISMEMBER", own.withdrawn, number)
            ):
                change.write("HDEL", own.barred, number)
                change.write("ZADD", own.standings, score, number)

    @retry_on_conflict
    def void(self, id: str, number: int) -> None:
        """Take the points of a contest's game out of its player's line."""
        with self._redis.transaction() as change:
            row = Row(points=None, played=1, is_out=True)
            change_line(change, keys_of(id), number, row, NO_PLACE - number)

    @retry_on_conflict
    def record(
        self, id: str, game_id: str, outcome: Outcome, line: tuple[int, Row] | None = None
    ) -> None:
        """Note how a game ended, once. In a contest that is its player's line in the standings."""
        own = keys_of(id)
        with self._redis.transaction() as change:
            reads = ("HEXISTS", own.tournament, "state"), ("HEXISTS", own.outcomes, game_id)
            if change.read_all(reads) != [1, 0]:
                return
            change.write("HSET", own.outcomes, game_id, _encode(outcome))
            change.write("HINCRBY", own.tournament, "changes", 1)
            if line:
                order = self._redis.write("HINCRBY", own.tournament, "changes", 1, losable=True)
                score = (
                    outcome.margin * A_POINT - order if outcome.is_complete else NO_PLACE - line[0]
                )
                change_line(change, own, *line, score)
            # Every game of a round would change these two, so they are not checked.
            ended, dealt = self._redis.read_all([("HLEN", own.outcomes), ("LLEN", own.games)])
            change.enqueue(DIRECTOR, id, self._now() + RANK_AGAIN_MS * (ended + 1 < dealt))

    def number_of(self, id: str, player_id: str) -> int | None:
        return self._redis.number("HGET", keys_of(id).numbers, player_id) or None

    def entrant_count(self, id: str) -> int:
        return self._redis.number("HLEN", keys_of(id).numbers)

    def entrants(self, id: str) -> dict[int, str]:
        return {int(number): id for number, id in self._redis.fields(keys_of(id).entrants).items()}

    def player_ids(self, id: str, numbers: Sequence[int | None]) -> list[str | None]:
        found = self._redis.values(keys_of(id).entrants, [number or 0 for number in numbers])
        return [each and each.decode() for each in found]

    def withdrawn(self, id: str) -> set[int]:
        return set(map(int, self._redis.read("SMEMBERS", keys_of(id).withdrawn)))

    def seeds(self, id: str) -> list[int]:
        stored = self._redis.read("HGET", keys_of(id).tournament, "seeds")
        return _decode(stored or b"[]", type=list[int])

    def rounds(self, id: str, count: int) -> list[list[Match]]:
        names = [f"round:{number}" for number in range(1, count + 1)]
        return [
            _decode(r, type=list[Match]) for r in self._redis.values(keys_of(id).tournament, names)
        ]

    def games(self, id: str, first: int, count: int) -> list[Match]:
        last = first + count - 1
        rows = self._redis.read("LRANGE", keys_of(id).games, first, last) if count > 0 else []
        return [_decode(row, type=Match) for row in rows]

    def game_count(self, id: str) -> int:
        return self._redis.number("LLEN", keys_of(id).games)

    def outcome_count(self, id: str) -> int:
        return self._redis.number("HLEN", keys_of(id).outcomes)

    def outcomes(self, id: str, game_ids: Sequence[str] | None = None) -> dict[str, Outcome]:
        """Those of some games, or of all."""
        key = keys_of(id).outcomes
        if game_ids is None:
            found = self._redis.binary_fields(key)
        else:
            found = dict(zip(game_ids, self._redis.values(key, game_ids), strict=True))
        return {game: _decode(raw, type=Outcome) for game, raw in found.items() if raw}

    def standings(
        self, tournament: Tournament, first: int, limit: int, around: str | None
    ) -> tuple[list[Line], int] | None:
        return read_lines(self._redis, tournament, first, limit, around)

    def line_of(self, tournament: Tournament, player_id: str) -> Line | None:
        lines, _ = self.standings(tournament, 0, 1, player_id) or ([], 0)
        return next(iter(lines), None)

    @retry_on_conflict
    def index(self, tournament: Tournament) -> None:
        """List it under its status. A status never goes back, so a late caller changes nothing."""
        if tournament.is_unlisted:
            return
        lists = {name: key_of(tournament.owner, f"tournaments/{name}") for name in _LISTS}
        position, oldest = f"{tournament.created_at:013d}:{tournament.id}", self._now() - _LISTED_MS
        with self._redis.transaction() as change:
            this_or_later = _LISTS[_LISTS.index(tournament.status) :]
            if not any(change.read_all([("ZSCORE", lists[n], position) for n in this_or_later])):
                for name, key in lists.items():
                    change.set_score(
                        key, position, 0 if name in ("all", tournament.status) else None
                    )
                    change.write("ZREMRANGEBYLEX", key, "-", f"({oldest}")

    def listed(
        self, app_id: str | None, status: Status | None, before: str | None, limit: int
    ) -> list[str]:
        """Positions in an app's list, the latest first. A position ends with the id."""
        key = key_of(app_id, f"tournaments/{status or 'all'}")
        return self._redis.following(key, before, limit, rev=True)

    def note_entry(self, player_id: str, id: str) -> None:
        """The player has entered or made it."""
        add_to_recent(self._redis, _entries_key(player_id), id, self._now(), _LISTED_MS)

    def entries_of(self, player_id: str, first: int = 0, last: int = -1) -> list[str]:
        """The latest first."""
        return self._redis.texts("ZRANGE", _entries_key(player_id), first, last, "REV")

    def forget_entry(self, player_id: str, id: str) -> None:
        self._redis.write("ZREM", _entries_key(player_id), id)


def _entries_key(player_id: str) -> str:
    return f"{prefix(player_id)}entries:{player_id}"
