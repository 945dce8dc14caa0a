"""Stored ratings. A pool's keys are on one cluster slot, so a game's players change together."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from struct import Struct as Layout
from typing import NamedTuple

from ginrummy.features.ratings.model import SETTLED_GAMES, START, Skill
from ginrummy.features.ratings.rules import after_seasons, without_game
from ginrummy.platform.apps import key_of
from ginrummy.platform.greenlets import parallel_map, raise_first
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.errors import Conflict, retry_on_conflict
from ginrummy.platform.redis.pipeline import Argument
from ginrummy.platform.redis.scripts import Script
from ginrummy.platform.tokens import digest

COUNTED_SECONDS = 7 * 86400
ERASED_RATING_SECONDS = 86400

_RATE, _RELIST, _CORRECT = (
    Script(__package__, name, uses="boards") for name in ("rate", "relist", "correct")
)
_FORGET, _PAGE = Script(__package__, "forget", even_if_full=True), Script(__package__, "page")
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
    raw: bytes

    def skill_in(self, season: int) -> Skill | None:
        if not self.raw:
            return None
        return after_seasons(decode_skill(self.raw), max(season - self.season, 0))


class Pool:
    def __init__(self, redis: Redis, app_id: str | None, name: str, season: int = 1) -> None:
        """`season` is the current one."""
        self._redis, self._key, self.season = redis, key_of(app_id, f"ratings:{name}"), season
        self._latest, self._unranked = f"{self._key}/latest", f"{self._key}/unranked"

    def boards(self, season: int) -> Boards:
        skills = self._key if season == 1 else f"{self._key}/season:{season}"
        return Boards(skills, f"{skills}/board", f"{skills}/settled")

    def skill_of(self, player_id: str) -> Skill | None:
        if self.season == 1:  # one trip is enough
            return _Stored(1, self._redis.command("HGET", self._key, player_id)).skill_in(1)
        return self._stored(player_id).skill_in(self.season)

    def rating_of(self, player_id: str) -> int:
        return round(skill.rating if (skill := self.skill_of(player_id)) else START)

    def rate(
        self,
        game_id: str,
        at: int,
        player_ids: Sequence[str],
        rule: Callable[[list[Skill]], list[Skill]],
    ) -> list[float]:
        """Count a game, unless it has been counted. Return each player's change."""

        def attempt() -> list[float]:
            season = max(self.season, int(self._redis.command("HGET", self._latest, "season") or 1))
            stored = parallel_map(self._stored_or_erased, player_ids)
            before = [each.skill_in(season) or Skill() for each in stored]
            after = rule(before)
            names = [*self.boards(season), self._unranked, self._latest, self._mark(game_id)]
            writes: list[Argument] = []
            for id, was, old, new in zip(player_ids, stored, before, after, strict=True):
                change = _CHANGE.pack(game_id.encode(), at, old.rating, new.rating, new.deviation)
                names += (
                    self._history(id),
                    self._erased_rating_key(id),
                    self.boards(was.season).skills,
                )
                writes += id, was.season, was.raw, encode_skill(new), change
            changes = " ".join(str(b.rating - a.rating) for a, b in zip(before, after, strict=True))
            terms = season, changes, COUNTED_SECONDS, SETTLED_GAMES
            if (kept := self._redis.run(_RATE, names, *terms, *writes, durable=True)) is None:
                raise Conflict
            return list(map(float, kept.split()))

        return retry_on_conflict(attempt)

    def never_rate(self, game_id: str) -> None:
        """Unless the game has been counted already."""
        self._redis.command("SET", self._mark(game_id), "", "NX", "EX", COUNTED_SECONDS)

    def take_back(self, game_id: str, player_id: str, ended_in_season: int, at: int) -> None:
        """Undo a game for one player, once. A second entry in their history marks it as done."""

        def attempt() -> None:
            history = list(self.history_of(player_id))[::-1]
            entries = Counter(each.game_id for each in history)
            if entries[game_id] != 1:
                return
            standing = [each for each in history if entries[each.game_id] == 1]
            place = [each.game_id for each in standing].index(game_id)
            before = self._skills_by_season(player_id)
            # A game is rated a moment after its end, which can be in the next season.
            rated_in = min((n for n, skill in before.items() if skill.games > place), default=1)
            change = standing[place].rating - standing[place].before
            after = without_game(before, max(rated_in, ended_in_season), change)
            if not after:
                return  # erased meanwhile
            old, new = (
                after_seasons(s[max(s)], max(self.season - max(s), 0)) for s in (before, after)
            )
            entry = _CHANGE.pack(game_id.encode(), at, old.rating, new.rating, new.deviation)
            names = [self._history(player_id), self._latest, self._unranked]
            names += (key for season in before for key in self.boards(season))
            skills = (encode_skill(after[season]) if season in after else b"" for season in before)
            terms = player_id, len(history), entry, max(after), SETTLED_GAMES
            if not self._redis.run(_CORRECT, names, *terms, *skills, durable=True):
                raise Conflict

        retry_on_conflict(attempt)

    def counted_changes(self, game_id: str) -> list[float] | None:
        """None unless the game has been counted lately."""
        kept = self._redis.command("GET", self._mark(game_id))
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
        end = self._redis.command("LLEN", key) if end is None else end
        first = max(end - limit, 0)
        rows = self._redis.command("LRANGE", key, first, end - 1) if end else []
        fields = map(_CHANGE.unpack, reversed(rows))
        return [Change(game_id.decode(), *rest) for game_id, *rest in fields], first if rows else 0

    def page(
        self, season: int, first: int, limit: int, around: str | None, *, settled: bool
    ) -> BoardPage | None:
        boards = self.boards(season)
        names = [boards.skills, boards.settled if settled else boards.board, self._latest]
        found = self._redis.run(_PAGE, names, first, limit, around or "", self.season)
        if found is None:
            return None
        first, size, above, ids, skills = found
        entries: list[tuple[int, str, Skill]] = []
        for place, (id, skill) in enumerate(
            zip(ids, map(decode_skill, skills), strict=True), first
        ):
            if entries and skill.rating != entries[-1][2].rating:
                above = place
            entries.append((above + 1, id.decode(), skill))
        return BoardPage(first, size, entries)

    def set_ranked(self, player_id: str, *, is_ranked: bool) -> None:
        if is_ranked:
            self._redis.command("ZREM", self._unranked, player_id, durable=True)
        else:
            self._redis.command("ZADD", self._unranked, 0, player_id, durable=True)
        self.relist(player_id)

    def relist(self, player_id: str) -> None:
        """Put a player where they belong on the boards of every season."""
        stored = self._stored(player_id)
        seasons = range(1, stored.season + 1) if stored.raw else ()
        calls = [([*self.boards(n), self._unranked], (player_id, SETTLED_GAMES)) for n in seasons]
        raise_first(self._redis.run_all(_RELIST, calls, durable=True))

    def forget(self, player_id: str) -> None:
        def attempt() -> None:
            stored, erased = self._stored(player_id), self._erased_rating_key(player_id)
            names = [self._history(player_id), erased, self._unranked, self._latest]
            names += (key for n in range(1, stored.season + 1) for key in self.boards(n))
            last = encode_skill(skill) if (skill := stored.skill_in(self.season)) else b""
            terms = player_id, stored.season, last, ERASED_RATING_SECONDS
            if not self._redis.run(_FORGET, names, *terms, durable=True):
                raise Conflict

        retry_on_conflict(attempt)

    def _stored(self, player_id: str) -> _Stored:
        season = int(self._redis.command("HGET", self._latest, player_id) or 1)
        return _Stored(
            season, self._redis.command("HGET", self.boards(season).skills, player_id) or b""
        )

    def _skills_by_season(self, player_id: str) -> dict[int, Skill]:
        seasons = range(1, self._stored(player_id).season + 1)
        stored = parallel_map(
            lambda n: self._redis.command("HGET", self.boards(n).skills, player_id), seasons
        )
        return {n: decode_skill(raw) for n, raw in zip(seasons, stored, strict=True) if raw}

    def _stored_or_erased(self, player_id: str) -> _Stored:
        if (own := self._stored(player_id)).raw:
            return own
        last = self._redis.command("GET", self._erased_rating_key(player_id))
        return _Stored(self.season, last) if last else own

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
