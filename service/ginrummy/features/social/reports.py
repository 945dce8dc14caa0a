"""Reports about players, kept for the app's operator."""

from collections.abc import Iterator
from contextlib import suppress

import msgspec

from ginrummy.features.players.store import Player, PlayerStore
from ginrummy.features.social.replies import Reason, Report, ReportList
from ginrummy.platform.apps import App, key_of
from ginrummy.platform.config import RateLimit
from ginrummy.platform.greenlets import parallel_map
from ginrummy.platform.http.callers import Identity
from ginrummy.platform.http.gate import count_against
from ginrummy.platform.http.requests.paging import cursor_of, position_of
from ginrummy.platform.redis.client import add_to_recent
from ginrummy.platform.redis.errors import Conflict
from ginrummy.platform.redis.keys import prefix
from ginrummy.platform.redis.transaction import Transaction
from ginrummy.platform.service import Service
from ginrummy.platform.times import DAY, moment
from ginrummy.platform.tokens import ID, RequestSecrets, digest

REPORT_KEYS = "reports:.+|app:[^:]+:reports/.+"
KEPT_MS = 180 * DAY
BY_ONE_PLAYER = RateLimit(20, 86400)
_decode = msgspec.json.Decoder(Report).decode


class Reports:
    def __init__(self, service: Service, players: PlayerStore) -> None:
        self._service, self._redis, self._players = service, service.redis, players

    def add(
        self, by: Identity, about: Player, reason: Reason, game_id: str | None, text: str | None
    ) -> Report:
        """The same report on the same day is one report, so sending it again is harmless."""
        now, app = self._service.now(), by.app
        terms = by.id, about.id, about.name, reason, game_id, text, now // DAY
        id = RequestSecrets(repr(terms).encode()).id()
        if known := self.find(app, id):
            return known
        self._service.headroom.reserve(id, 1024 + 2 * len((text or "").encode(errors="replace")))
        count_against(BY_ONE_PLAYER, f"reports:{digest(by.id)}")
        for key in map(_index_key, (by.id, about.id)):  # first, so that an erasure finds it
            add_to_recent(self._redis, key, id, now, KEPT_MS)
        report = Report(id, moment(now), by.id, about.id, about.name, reason, game_id, text)
        with suppress(Conflict), self._redis.transaction() as change:
            change.expect(0, "EXISTS", _report_key(app, id))
            change.write("SET", _report_key(app, id), msgspec.json.encode(report), "PX", KEPT_MS)
            self._list(change, app, report)
        if len(self._players.find_all((by.id, about.id))) < 2:  # erased in the meantime
            self._delete(app, id)
        return self.find(app, id) or report

    def close(self, app: App, id: str) -> Report | None:
        if (report := self.find(app, id)) is None:
            return None
        report.status = "closed"
        with suppress(Conflict), self._redis.transaction() as change:
            change.expect(1, "EXISTS", _report_key(app, id))
            change.write("SET", _report_key(app, id), msgspec.json.encode(report), "KEEPTTL")
            change.write("ZREM", _list_key(app), _position(report))
            self._list(change, app, report)
        return report

    def about(self, app: App, player_id: str, limit: int) -> list[Report]:
        """Among the latest reports that the player has a part in."""
        ids = self._redis.read("ZRANGE", _index_key(player_id), 0, limit - 1, "REV")
        found = parallel_map(lambda id: self.find(app, id.decode()), ids)
        return [each for each in found if each and each.player_id == player_id]

    def page(self, app: App, status: str, limit: int, cursor: str | None) -> ReportList:
        after = position_of(cursor, "[0-9]{13}:[a-z2-7]{20}")
        positions = self._redis.following(_list_key(app, status), after, limit + 1)
        found = parallel_map(lambda position: self.find(app, position[14:]), positions[:limit])
        following = cursor_of(positions[limit - 1]) if len(positions) > limit else None
        return ReportList([report for report in found if report], following)

    def export(self, app: App, player_id: str) -> Iterator[object]:
        """A report about the player does not say who made it, or in what words."""
        for report in filter(None, (self.find(app, id) for id in self._ids_of(player_id))):
            about = {name: getattr(report, name) for name in ("at", "player_id", "name", "reason")}
            yield report if report.reporter_id == player_id else about

    def erase(self, app: App, player_id: str) -> None:
        for id in self._ids_of(player_id):
            self._delete(app, id)
        self._redis.write("UNLINK", _index_key(player_id))

    def _list(self, change: Transaction, app: App, report: Report) -> None:
        key = _list_key(app, report.status)
        change.write("ZADD", key, 0, _position(report))
        change.write("ZREMRANGEBYLEX", key, "-", f"({self._service.now() - KEPT_MS}")
        change.write("PEXPIRE", key, KEPT_MS)

    def _ids_of(self, player_id: str) -> list[str]:
        return self._redis.texts("ZRANGE", _index_key(player_id), 0, -1)

    def find(self, app: App, id: str) -> Report | None:
        stored = ID.fullmatch(id) and self._redis.read("GET", _report_key(app, id))
        return _decode(stored) if stored else None

    def _delete(self, app: App, id: str) -> None:
        if report := self.find(app, id):
            self._redis.write("ZREM", _list_key(app, report.status), _position(report))
            self._redis.write("DEL", _report_key(app, id))


def _position(report: Report) -> str:
    return f"{round(report.at.timestamp() * 1000):013d}:{report.id}"


def _report_key(app: App, id: str) -> str:
    return key_of(app.id, f"reports/{id}")


def _list_key(app: App, status: str = "open") -> str:
    return key_of(app.id, f"reports/{status}")


def _index_key(player_id: str) -> str:
    """The reports that a player made, and those about them."""
    return f"{prefix(player_id)}reports:{player_id}"
