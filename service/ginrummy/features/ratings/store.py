"""Stored ratings. A pool's keys are on one cluster slot, so a game's players change together."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from struct import Struct as Layout
from typing import NamedTuple

from ginrummy.features.ratings.model import SETTLED_GAMES, START, Skill
from ginrummy.features.ratings.rules import after_seasons, without_game
from ginrummy.platform.apps import key_of
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.errors import retry_on_conflict
from ginrummy.platform.redis.transaction import Reader, Transaction
from ginrummy.platform.tokens import digest

COUNTED_SECONDS = 7 * 86400
ERASED_RATING_SECONDS = 86400

_SKILL = Layout(">ddI")
_CHANGE = Layout(">20sQddd")


class Change(NamedTuple):
    game_id: str
    at: int
    before: float
    rating: float
    deviation: float


class BoardPage(NamedTuple):
    first: int
    size: int
    entries: list[tuple[int, str, Skill]]  # each with its rank


class Boards(NamedTuple):
    """The keys of one season."""

    skills: str
    board: str
    settled: str


class _Stored(NamedTuple):
    season: int  # the player's latest
    skill: Skill | None

    def skill_in(self, season: int) -> Skill | None:
        return self.skill and after_seasons(self.skill, max(season - self.season, 0))


class Pool:
    def __init__(self, redis: Redis, app_id: str | None, name: str, season: int = 1) -> None:
        """`season` is the current one."""
        self._redis, self._key, self.season = redis, key_of(app_id, f"ratings:{name}"), season
        self._latest, self._unranked = f"{self._key}/latest", f"{self._key}/unranked"

    def boards(self, season: int) -> Boards:
        skills = f"{self._key}/season:{season}"
        return Boards(skills, f"{skills}/board", f"{skills}/settled")

    def skill_of(self, player_id: str) -> Skill | None:
        return self._stored(self._redis, player_id).skill_in(self.season)

    def rating_of(self, player_id: str) -> int:
        return round(skill.rating if (skill := self.skill_of(player_id)) else START)

    @retry_on_conflict
    def rate(
        self, game_id: str, at: int, ids: Sequence[str], rule: Callable[[list[Skill]], list[Skill]]
    ) -> list[float]:
        """Count a game, unless it has been counted. Return each player's change."""
        with self._redis.transaction(*ids) as change:
            counted, closed_before, *parting = change.read_all(
                [
                    ("GET", self._mark(game_id)),
                    ("HGET", self._latest, "season"),
                    *(("GET", self._erased_rating_key(id)) for id in ids),
                    *(("HGET", self._latest, id) for id in ids),
                    *(("ZSCORE", self._unranked, id) for id in ids),
                ]
            )
            if counted is not None:
                return list(map(float, counted.split()))
            season = max(self.season, int(closed_before or 1))
            erased = {id: raw for id, raw in zip(ids, parting, strict=False) if raw is not None}
            last = {id: decode_skill(raw) for id, raw in erased.items() if raw}
            before = [
                last.get(id) or self._stored(change, id).skill_in(season) or Skill() for id in ids
            ]
            games = list(zip(ids, before, rule(before), strict=True))
            for id, old, new in (each for each in games if each[0] not in erased):
                self._put(change, id, season, new)
                change.write("HSET", self._latest, id, season, "season", season)
                self._add_to_history(change, id, game_id, at, old, new)
            changes = [new.rating - old.rating for _, old, new in games]
            noted = " ".join(map(str, changes))
            change.write("SET", self._mark(game_id), noted, "EX", COUNTED_SECONDS)
        return changes

    def never_rate(self, game_id: str) -> None:
        """Unless the game has been counted already."""
        self._redis.write("SET", self._mark(game_id), "", "NX", "EX", COUNTED_SECONDS)

    @retry_on_conflict
    def take_back(self, game_id: str, player_id: str, ended_in_season: int, at: int) -> None:
        """Undo a game for one player, once. A second entry in their history marks it as done."""
        with self._redis.transaction(player_id) as change:
            change.read("LLEN", self._history(player_id))  # so that all of it is checked
            history = list(self.history_of(player_id))[::-1]
            entries = Counter(each.game_id for each in history)
            if entries[game_id] != 1:
                return
            standing = [each for each in history if entries[each.game_id] == 1]
            place = [each.game_id for each in standing].index(game_id)
            before = self._skills_by_season(change, player_id)
            # A game is rated a moment after its end, which can be in the next season.
            rated_in = min((n for n, skill in before.items() if skill.games > place), default=1)
            gain = standing[place].rating - standing[place].before
            if not (after := without_game(before, max(rated_in, ended_in_season), gain)):
                return  # erased meanwhile
            old, new = (
                after_seasons(s[max(s)], max(self.season - max(s), 0)) for s in (before, after)
            )
            self._add_to_history(change, player_id, game_id, at, old, new)
            change.write("HSET", self._latest, player_id, max(after))
            for season in before:
                self._put(change, player_id, season, after.get(season))

    def counted_changes(self, game_id: str) -> list[float] | None:
        """None unless the game has been counted lately."""
        kept = self._redis.read("GET", self._mark(game_id))
        return None if kept is None else list(map(float, kept.split()))

    def history_of(self, player_id: str) -> Iterator[Change]:
        """The latest first."""
        end = None
        while end != 0:
            changes, end = self.changes(player_id, end, 500)
            yield from changes

    def changes(self, player_id: str, end: int | None, limit: int) -> tuple[list[Change], int]:
        """The changes before number `end`, the latest first, and how many are older still."""
        key = self._history(player_id)
        end = self._redis.read("LLEN", key) if end is None else end
        first = max(end - limit, 0)
        rows = self._redis.read("LRANGE", key, first, end - 1) if end else []
        fields = map(_CHANGE.unpack, reversed(rows))
        return [Change(game_id.decode(), *rest) for game_id, *rest in fields], first if rows else 0

    def page(
        self, season: int, first: int, limit: int, around: str | None, *, settled: bool
    ) -> BoardPage | None:
        boards = self.boards(season)
        board = boards.settled if settled else boards.board
        if season < self.season:
            self._close_past_seasons()
        if around:
            if (rank := self._redis.read("ZREVRANK", board, around)) is None:
                return None
            first = max(0, rank - limit // 2)
        if not (ratings := self._redis.scores(board, first, first + limit - 1, "REV")):
            return BoardPage(first, 0, [])
        best = max(ratings.values())
        counts = ("ZCARD", board), ("ZCOUNT", board, f"({best}", "+inf")
        size, above, skills = self._redis.read_all([*counts, ("HMGET", boards.skills, *ratings)])
        entries = []
        for place, (id, rating), skill in zip(count(first), ratings.items(), skills, strict=False):
            if rating != best:
                above, best = place, rating
            if skill:  # a game may have been rated between the two reads
                entries.append((above + 1, id, decode_skill(skill)._replace(rating=rating)))
        return BoardPage(first, size, entries)

    @retry_on_conflict
    def set_ranked(self, player_id: str, *, is_ranked: bool) -> None:
        with self._redis.transaction(player_id, even_if_full=True) as change:
            change.set_score(self._unranked, player_id, None if is_ranked else 0)
            for season, skill in self._skills_by_season(change, player_id).items():
                self._put(change, player_id, season, skill, is_ranked)

    @retry_on_conflict
    def forget(self, player_id: str) -> None:
        """Their last rating stays for a while under another name, for the games that they left.

        That also keeps those games from putting them back on a board.
        """
        with self._redis.transaction(player_id, even_if_full=True) as change:
            stored = self._stored(change, player_id)
            for season in range(1, stored.season + 1):
                self._put(change, player_id, season, None, ranked=False)
            change.write("UNLINK", self._history(player_id))
            change.write("HDEL", self._latest, player_id)
            change.write("ZREM", self._unranked, player_id)
            last = encode_skill(skill) if (skill := stored.skill_in(self.season)) else b""
            lasts = "EX", ERASED_RATING_SECONDS
            change.write("SET", self._erased_rating_key(player_id), last, "NX", *lasts)

    @retry_on_conflict
    def _close_past_seasons(self) -> None:
        """Once a board has been read as a past one, no game that is on its way may change it."""
        with self._redis.transaction(losable=True, even_if_full=True) as change:
            if change.number("HGET", self._latest, "season") < self.season:
                change.write("HSET", self._latest, "season", self.season)

    def _put(
        self,
        change: Transaction,
        id: str,
        season: int,
        skill: Skill | None,
        ranked: bool | None = None,
    ) -> None:
        """Store a player's skill in one season, and put them where they belong on its boards."""
        skills, board, settled = self.boards(season)
        if ranked is None:
            ranked = change.read("ZSCORE", self._unranked, id) is None
        change.set_field(skills, id, encode_skill(skill) if skill else None)
        for key, fewest in ((board, 1), (settled, SETTLED_GAMES)):
            change.set_score(
                key, id, skill.rating if skill and ranked and skill.games >= fewest else None
            )

    def _add_to_history(
        self, change: Transaction, player_id: str, game_id: str, at: int, old: Skill, new: Skill
    ) -> None:
        entry = _CHANGE.pack(game_id.encode(), at, old.rating, new.rating, new.deviation)
        change.write("RPUSH", self._history(player_id), entry)

    def _stored(self, reader: Reader, player_id: str) -> _Stored:
        season = reader.number("HGET", self._latest, player_id) or 1
        raw = reader.read("HGET", self.boards(season).skills, player_id)
        return _Stored(season, raw and decode_skill(raw))

    def _skills_by_season(self, change: Transaction, player_id: str) -> dict[int, Skill]:
        seasons = range(1, self._stored(change, player_id).season + 1)
        stored = change.read_all([("HGET", self.boards(n).skills, player_id) for n in seasons])
        return {n: decode_skill(raw) for n, raw in zip(seasons, stored, strict=True) if raw}

    def _mark(self, game_id: str) -> str:
        return f"{self._key}/counted:{game_id}"

    def _history(self, player_id: str) -> str:
        return f"{self._key}/history:{player_id}"

    def _erased_rating_key(self, player_id: str) -> str:
        return f"{self._key}/parting:{digest(player_id)}"


def encode_skill(skill: Skill) -> bytes:
    return _SKILL.pack(*skill)


def decode_skill(stored: bytes) -> Skill:
    return Skill(*_SKILL.unpack(stored))
