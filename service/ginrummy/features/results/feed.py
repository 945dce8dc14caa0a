"""One Redis Stream for each app. A result's place in it is the cursor, so none can be skipped."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

import msgspec

from ginrummy.features.news import RESULTS_KEPT_MS, News, RatingChanges
from ginrummy.features.players.figures import figures_key
from ginrummy.features.players.games import GameLists
from ginrummy.features.players.store import PlayerStore
from ginrummy.features.results.result import Result, ResultPage, result_of, with_external_ids
from ginrummy.platform.apps import App, key_of
from ginrummy.platform.http.requests.paging import cursor_of, position_of
from ginrummy.platform.redis.errors import retry_on_conflict
from ginrummy.platform.redis.scripts import Script
from ginrummy.platform.service import Service
from ginrummy.platform.times import DAY, moment
from ginrummy.platform.tokens import digest

LAST_IN_A_MS = 999_999
TAKEN_IN = 500_000  # added to the sequence number of a result from another app's feed
SEARCH_PAGES = (4, 100, *[500] * 200)

_ADD = Script(__package__, "add")
_PLACE = "[0-9a-f]{8}=[0-9]{1,15}-[0-9]{1,15}"
Place = tuple[int, int]  # a stream entry's id
_decode = msgspec.json.Decoder(Result).decode


class _Keys(NamedTuple):
    feed: str
    seen: str  # game ids, by when they were added
    rewritten: str
    days: str


class ResultsFeed:
    def __init__(
        self, service: Service, players: PlayerStore, lists: GameLists, changes: RatingChanges
    ) -> None:
        self._lists, self._rating_changes = lists, changes
        self._service, self._redis, self._players = service, service.redis, players

    def follow(self, news: News) -> None:
        if not (news.end and news.owner):
            return
        result = msgspec.json.encode(result_of(news, news.end, self._rating_changes(news)))
        if app := self._service.apps.by_id(news.owner):
            self._service.apps.note_in_use(app)
        names = _keys(app.id if app else news.owner)
        figures = ["games_finished", *["rated_games"] * news.rated] if news.hand_number else []
        fields = [f"{news.at // DAY}:{name}" for name in figures]
        self._redis.run(_ADD, names, news.game_id, result, RESULTS_KEPT_MS, *fields)
        # Afterwards, so that an erasure at any moment is met either here or by `erase_seat`.
        for seat in news.seats:
            if seat.metadata and seat.player_id and not self._players.find(seat.player_id):
                self._erase_seat(names, seat.player_id, news.game_id)

    def lacks(self, news: News) -> bool:
        if news.owner is None or news.at < self._service.now() - RESULTS_KEPT_MS + DAY:
            return False
        app = self._service.apps.by_id(news.owner)
        seen = _keys(app.id if app else news.owner).seen
        return not self._redis.read("ZSCORE", seen, news.game_id)

    def mark_voided(self, news: News) -> None:
        if app := self._service.apps.by_id(news.owner):
            self._redis.write("HSET", _voided_key(app), news.game_id, "")
            self._redis.write("PEXPIRE", _voided_key(app), RESULTS_KEPT_MS)

    def is_voided(self, news: News) -> bool:
        app = self._service.apps.by_id(news.owner)
        if app is None or news.at < self._service.now() - RESULTS_KEPT_MS + DAY:
            return True
        return bool(self._redis.read("HEXISTS", _voided_key(app), news.game_id))

    def erase_seat(self, app: App, player_id: str, game_id: str) -> None:
        self._erase_seat(_keys(app.id), player_id, game_id)

    def export(self, app: App, player_id: str) -> Iterator[object]:
        """All else in a result is in the player's list of games too."""
        oldest = moment(self._service.now() - RESULTS_KEPT_MS - DAY)
        games = self._lists.every_game(player_id, "finished")
        for game in takewhile(lambda game: game.updated_at > oldest, games):
            found = self._find(_keys(app.id), game.id)
            if found and (metadata := found[1].players[game.seat].metadata):
                yield {"game_id": game.id, "metadata": metadata}

    def _find(self, names: _Keys, game_id: str) -> tuple[Place, Result] | None:
        """A result is at the time that `seen` has for it, or else some way after that."""
        if (added_at := self._redis.read("ZSCORE", names.seen, game_id)) is None:
            return None
        place, opening = (int(added_at) - 1, LAST_IN_A_MS), b'{"game_id":"%s"' % game_id.encode()
        for count in SEARCH_PAGES:
            rows = self._read(names, "{}-{}".format(*place), count)
            for place, row in rows:
                if row.startswith(opening):
                    return place, _decode(row)
            if len(rows) < count:
                break
        return None

    def page(self, app: App, limit: int, cursor: str | None) -> ResultPage:
        names, name = _keys(app.id), digest(_keys(app.id).feed)[:8]
        # An app that took in others has given cursors with several places. The latest counts.
        parts = (position_of(cursor, f"{_PLACE}(,{_PLACE})*") or f"{name}=0-0").split(",")
        places = ((*_place_of(each[9:]), each[:8] != name) for each in parts)
        place = "{}-{}".format(*max((ms, n + TAKEN_IN * is_other) for ms, n, is_other in places))
        rows = self._read(names, place, limit)
        results = [_decode(row) for _, row in rows]
        if rows:
            place = "{}-{}".format(*rows[-1][0])
            self._redis.wait_for_replicas(names.feed)  # a failover must take nothing back
            marks = self._redis.read("HMGET", _voided_key(app), *(r.game_id for r in results))
            for result, mark in zip(results, marks, strict=True):
                result.voided = mark is not None
        with_external_ids(self._players, results)
        return ResultPage(results, cursor_of(f"{name}={place}"))

    def _read(self, names: _Keys, after: str, count: int) -> list[tuple[Place, bytes]]:
        span = f"({_padded(_place_of(after))}~", "+", "BYLEX", "LIMIT", 0, count
        in_feed = "XRANGE", names.feed, f"({after}", "+", "COUNT", count
        entries, rewritten = self._redis.read_together(in_feed, ("ZRANGE", names.rewritten, *span))
        rows = [(id, fields[1]) for id, fields in entries]
        rows += (member.split(b" ", 1) for member in rewritten)
        return sorted((_place_of(id.decode()), result) for id, result in rows)[:count]

    @retry_on_conflict
    def _erase_seat(self, names: _Keys, player_id: str, game_id: str) -> None:
        """A stream's entry cannot be changed, so the result moves to `rewritten`."""
        if (found := self._find(names, game_id)) is None:
            return
        id, padded = "{}-{}".format(*found[0]), _padded(found[0])
        span = f"[{padded}", f"({padded}~"
        with self._redis.transaction(even_if_full=True) as change:
            moved = change.read("ZRANGE", names.rewritten, *span, "BYLEX")
            result = _decode(moved[0].partition(b" ")[2]) if moved else found[1]
            for seat in (s for s in result.players if s.player_id == player_id and s.metadata):
                seat.metadata = {}
                row = f"{padded} ".encode() + msgspec.json.encode(result)
                change.write("XDEL", names.feed, id)
                change.write("ZREMRANGEBYLEX", names.rewritten, *span)
                change.write("ZADD", names.rewritten, 0, row)
                change.write("PEXPIRE", names.rewritten, RESULTS_KEPT_MS)


def _keys(app_id: str) -> _Keys:
    feed = key_of(app_id, "results")
    return _Keys(feed, f"{feed}/seen", f"{feed}/rewritten", figures_key(app_id))


def _voided_key(app: App) -> str:
    return key_of(app.id, "results/voided")


def _padded(place: Place) -> str:
    return "{:013}-{:06}".format(*place)


def _place_of(id: str) -> Place:
    ms, _, sequence = id.partition("-")
    return int(ms), int(sequence)
