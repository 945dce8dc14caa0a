"""One Redis Stream for each app. A result's place in it is the cursor, so none can be skipped."""

import msgspec
from msgspec import Struct

from ginrummy.api.apps import App, key_of
from ginrummy.api.paging import cursor_of, position_of
from ginrummy.api.service import Service
from ginrummy.api.tokens import digest
from ginrummy.players.store import PlayerStore
from ginrummy.results.result import Result, result_of, with_external_ids
from ginrummy.store.scripts import Script
from ginrummy.tables.news import News
from ginrummy.times import DAY

KEPT_MS = 30 * DAY

_ADD = Script(__package__, "add")
_PLACE = "[0-9a-f]{8}=[0-9]{1,15}-[0-9]{1,15}"
_decode = msgspec.json.Decoder(Result).decode


class ResultPage(Struct):
    """`next_cursor` is never null: keep it, and ask again later."""

    results: list[Result]
    next_cursor: str


class ResultsFeed:
    def __init__(self, service: Service) -> None:
        self._service, self._backend = service, service.backend

    def follow(self, news: News) -> None:
        if news.end and news.owner:
            app = self._service.apps.by_id(news.owner)
            feed = key_of(app.id if app else news.owner, "results")
            result = msgspec.json.encode(result_of(news, news.end))
            self._backend.run(
                _ADD, [feed, f"{feed}/seen"], news.game_id, result, KEPT_MS, durable=True
            )

    def page(self, app: App, limit: int, cursor: str | None) -> ResultPage:
        """An app that several keys moved into has several streams, and a place in each."""
        position = position_of(cursor, f"{_PLACE}(,{_PLACE})*") or ""
        places = dict(part.split("=") for part in position.split(",") if part)
        results: list[Result] = []
        for app_id in app.ids:
            feed = key_of(app_id, "results")
            name, room = digest(feed)[:8], limit - len(results)
            after = places.setdefault(name, "0-0")
            rows = (
                self._backend.command("XRANGE", feed, f"({after}", "+", "COUNT", room)
                if room
                else []
            )
            if rows:
                places[name] = rows[-1][0].decode()
                results += (_decode(fields[1]) for _, fields in rows)
                if self._backend.wait_replicas:  # show nothing that a failover could take back
                    self._backend.command("PEXPIRE", feed, KEPT_MS, durable=True)
        with_external_ids(self._service.get(PlayerStore), results)
        return ResultPage(results, cursor_of(",".join(map("=".join, places.items()))))
