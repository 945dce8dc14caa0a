"""One Redis Stream for each app. A result's place in it is the cursor, so none can be skipped."""

from collections.abc import Iterator
from itertools import takewhile

import msgspec
from msgspec import Struct

from ginrummy.features.news import RESULTS_KEPT_MS, News, RatingChanges
from ginrummy.features.players.figures import figures_key
from ginrummy.features.players.games import GameLists
from ginrummy.features.players.store import PlayerStore
from ginrummy.features.results.result import Result, result_of, with_external_ids
from ginrummy.platform.apps import App, key_of
from ginrummy.platform.http.requests.paging import cursor_of, position_of
from ginrummy.platform.redis.scripts import Script
from ginrummy.platform.service import Service
from ginrummy.platform.times import DAY, moment
from ginrummy.platform.tokens import digest

LAST_IN_A_MS = 999_999
SEARCH_PAGES = (4, 100, *[500] * 200)

_ADD, _READ = Script(__package__, "add"), Script(__package__, "read")
_ERASE_SEAT = Script(__package__, "erase_seat", even_if_full=True)
_PLACE = "[0-9a-f]{8}=[0-9]{1,15}-[0-9]{1,15}"
Place = tuple[int, int]  # a stream entry's id
_decode = msgspec.json.Decoder(Result).decode


class ResultPage(Struct):
    """`next_cursor` is never null: keep it, and ask again later."""

    results: list[Result]
    next_cursor: str


class ResultsFeed:
    def __init__(
        self,
        service: Service,
        players: PlayerStore,
        lists: GameLists,
        rating_changes: RatingChanges,
    ) -> None:
        self._lists, self._rating_changes = lists, rating_changes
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
        self._redis.call(
            _ADD,
            names,
            *fields,
            game=news.game_id,
            result=result,
            kept_ms=RESULTS_KEPT_MS,
            durable=True,
        )
        # Afterwards, so that an erasure at any moment is met either here or by `erase_seat`.
        for seat in news.seats:
            if seat.metadata and seat.player_id and not self._players.find(seat.player_id):
                self._erase_seat(names, seat.player_id, news.game_id)

    def lacks(self, news: News) -> bool:
        if news.owner is None or news.at < self._service.now() - RESULTS_KEPT_MS + DAY:
            return False
        app = self._service.apps.by_id(news.owner)
        feeds = map(_keys, app.ids if app else [news.owner])
        return not any(self._redis.command("ZSCORE", f["seen"], news.game_id) for f in feeds)

    def mark_voided(self, news: News) -> None:
        if app := self._service.apps.by_id(news.owner):
            self._redis.command("HSET", _voided_key(app), news.game_id, "", durable=True)
            self._redis.command("PEXPIRE", _voided_key(app), RESULTS_KEPT_MS)

    def is_marked_voided(self, news: News) -> bool:
        app = self._service.apps.by_id(news.owner)
        if app is None or news.at < self._service.now() - RESULTS_KEPT_MS + DAY:
            return True
        return bool(self._redis.command("HEXISTS", _voided_key(app), news.game_id))

    def erase_seat(self, app: App, player_id: str, game_id: str) -> None:
        for app_id in app.ids:
            self._erase_seat(_keys(app_id), player_id, game_id)

    def export(self, app: App, player_id: str) -> Iterator[object]:
        """All else in a result is in the player's list of games too."""
        oldest = moment(self._service.now() - RESULTS_KEPT_MS - DAY)
        games = self._lists.every_game(player_id, "finished")
        for game in takewhile(lambda game: game.updated_at > oldest, games):
            for _, result in filter(None, (self._find(_keys(id), game.id) for id in app.ids)):
                if metadata := result.players[game.seat].metadata:
                    yield {"game_id": game.id, "metadata": metadata}

    def _find(self, names: dict[str, str], game_id: str) -> tuple[Place, Result] | None:
        """A result is at the time that `seen` has for it, or else some way after that."""
        if (added_at := self._redis.command("ZSCORE", names["seen"], game_id)) is None:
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
        """An app that several keys moved into has several streams, and a place in each."""
        position = position_of(cursor, f"{_PLACE}(,{_PLACE})*") or ""
        places = dict(part.split("=") for part in position.split(",") if part)
        results: list[Result] = []
        for names in map(_keys, app.ids):
            name = digest(names["feed"])[:8]
            if rows := self._read(names, places.setdefault(name, "0-0"), limit - len(results)):
                places[name] = "{}-{}".format(*rows[-1][0])
                results += (_decode(result) for _, result in rows)
                if self._redis.has_replicas(names["seen"]):  # a failover must take nothing back
                    self._redis.command("PEXPIRE", names["seen"], RESULTS_KEPT_MS, durable=True)
        if results:
            marks = self._redis.command("HMGET", _voided_key(app), *(r.game_id for r in results))
            for result, mark in zip(results, marks, strict=True):
                result.voided = mark is not None
        with_external_ids(self._players, results)
        return ResultPage(results, cursor_of(",".join(map("=".join, places.items()))))

    def _read(self, names: dict[str, str], after: str, count: int) -> list[tuple[Place, bytes]]:
        if not count:
            return []
        padded = _padded(_place_of(after))
        entries, rewritten = self._redis.call(
            _READ, names, after=after, after_padded=padded, count=count
        )
        rows = [(id, fields[1]) for id, fields in entries]
        rows += (member.split(b" ", 1) for member in rewritten)
        return sorted((_place_of(id.decode()), result) for id, result in rows)[:count]

    def _erase_seat(self, names: dict[str, str], player_id: str, game_id: str) -> None:
        found = self._find(names, game_id)
        if found and any(each.metadata for each in found[1].players if each.player_id == player_id):
            ids = {"id": "{}-{}".format(*found[0]), "padded_id": _padded(found[0])}
            self._redis.call(
                _ERASE_SEAT, names, player=player_id, kept_ms=RESULTS_KEPT_MS, durable=True, **ids
            )


def _keys(app_id: str | None) -> dict[str, str]:
    feed = key_of(app_id, "results")
    return {
        "feed": feed,
        "seen": f"{feed}/seen",
        "rewritten": f"{feed}/rewritten",
        "days": figures_key(app_id),
    }


def _voided_key(app: App) -> str:
    return key_of(app.id, "results/voided")


def _padded(place: Place) -> str:
    return "{:013}-{:06}".format(*place)


def _place_of(id: str) -> Place:
    ms, _, sequence = id.partition("-")
    return int(ms), int(sequence)
