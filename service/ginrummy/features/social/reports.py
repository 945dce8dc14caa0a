"""Reports about players, kept for the app's operator."""

from collections.abc import Iterator

import msgspec

from ginrummy.features.players.store import Player, PlayerStore
from ginrummy.features.social.replies import Reason, Report, ReportList
from ginrummy.platform.apps import App, key_of
from ginrummy.platform.config import RateLimit
from ginrummy.platform.greenlets import parallel_map
from ginrummy.platform.http.callers import Identity
from ginrummy.platform.http.gate import count_against
from ginrummy.platform.http.requests.paging import cursor_of, position_of
from ginrummy.platform.redis.keys import prefix
from ginrummy.platform.redis.scripts import Script
from ginrummy.platform.service import Service
from ginrummy.platform.times import DAY, moment
from ginrummy.platform.tokens import ID, RequestSecrets, digest

KEPT_MS = 180 * DAY
BY_ONE_PLAYER = RateLimit(20, 86400)
_ADD, _CLOSE = Script(__package__, "add_report"), Script(__package__, "close_report")
_decode = msgspec.json.Decoder(Report).decode


class Reports:
    def __init__(self, service: Service, players: PlayerStore) -> None:
        self._service, self._redis, self._players = service, service.redis, players

    def add(
        self, by: Identity, about: Player, reason: Reason, game_id: str | None, text: str | None
    ) -> Report:
        """The same report on the same day is one report, so sending it again is harmless."""
        now, app = self._service.now(), by.app
        id = RequestSecrets(
            repr((by.id, about.id, about.name, reason, game_id, text, now // DAY)).encode()
        ).id()
        if known := self.find(app, id):
            return known
        self._service.headroom.reserve(id, 1024 + 2 * len((text or "").encode(errors="replace")))
        count_against(BY_ONE_PLAYER, f"reports:{digest(by.id)}")
        for key in map(_index_key, (by.id, about.id)):  # first, so that an erasure finds it
            self._redis.command("ZADD", key, now, id, durable=True)
            self._redis.command("ZREMRANGEBYSCORE", key, "-inf", now - KEPT_MS)
            self._redis.command("PEXPIRE", key, KEPT_MS)
        report = Report(id, moment(now), by.id, about.id, about.name, reason, game_id, text)
        names = {"report": _report_key(app, id), "list": _list_key(app)}
        stored = self._redis.call(
            _ADD,
            names,
            value=msgspec.json.encode(report),
            position=f"{now:013d}:{id}",
            kept_ms=KEPT_MS,
            oldest=now - KEPT_MS,
            durable=True,
        )
        if len(self._players.find_all((by.id, about.id))) < 2:  # erased in the meantime
            self._delete(app, id)
        return _decode(stored)

    def close(self, app: App, id: str) -> Report | None:
        if (report := self.find(app, id)) is None:
            return None
        report.status = "closed"
        names = {
            "report": _report_key(app, id),
            "open": _list_key(app),
            "closed": _list_key(app, "closed"),
        }
        value, oldest = msgspec.json.encode(report), self._service.now() - KEPT_MS
        self._redis.call(
            _CLOSE,
            names,
            value=value,
            position=_position(report),
            kept_ms=KEPT_MS,
            oldest=oldest,
            durable=True,
        )
        return report

    def about(self, app: App, player_id: str, limit: int) -> list[Report]:
        """Among the latest reports that the player has a part in."""
        ids = self._redis.command("ZRANGE", _index_key(player_id), 0, limit - 1, "REV")
        found = parallel_map(lambda id: self.find(app, id.decode()), ids)
        return [each for each in found if each and each.player_id == player_id]

    def page(self, app: App, status: str, limit: int, cursor: str | None) -> ReportList:
        after = position_of(cursor, "[0-9]{13}:[a-z2-7]{20}")
        span = f"({after}" if after else "-", "+", "BYLEX", "LIMIT", 0, limit + 1
        positions = [
            each.decode() for each in self._redis.command("ZRANGE", _list_key(app, status), *span)
        ]
        found = parallel_map(lambda position: self.find(app, position[14:]), positions[:limit])
        following = cursor_of(positions[limit - 1]) if len(positions) > limit else None
        return ReportList([report for report in found if report], following)

    def export(self, app: App, player_id: str) -> Iterator[object]:
        """A report about the player does not say who made it, or in what words."""
        for report in filter(None, (self.find(app, id) for id in self._ids_of(player_id))):
            about = {
                "at": report.at,
                "player_id": player_id,
                "name": report.name,
                "reason": report.reason,
            }
            yield report if report.reporter_id == player_id else about

    def erase(self, app: App, player_id: str) -> None:
        for id in self._ids_of(player_id):
            self._delete(app, id)
        self._redis.command("UNLINK", _index_key(player_id))

    def _ids_of(self, player_id: str) -> list[str]:
        return [id.decode() for id in self._redis.command("ZRANGE", _index_key(player_id), 0, -1)]

    def find(self, app: App, id: str) -> Report | None:
        stored = ID.fullmatch(id) and self._redis.command("GET", _report_key(app, id))
        return _decode(stored) if stored else None

    def _delete(self, app: App, id: str) -> None:
        if report := self.find(app, id):
            self._redis.command("ZREM", _list_key(app, report.status), _position(report))
            self._redis.command("DEL", _report_key(app, id), durable=True)


def _position(report: Report) -> str:
    return f"{round(report.at.timestamp() * 1000):013d}:{report.id}"


def _report_key(app: App, id: str) -> str:
    return key_of(app.id, f"reports/{id}")


def _list_key(app: App, status: str = "open") -> str:
    return key_of(app.id, f"reports/{status}")


def _index_key(player_id: str) -> str:
    """The reports that a player made, and those about them."""
    return f"{prefix(player_id)}reports:{player_id}"
