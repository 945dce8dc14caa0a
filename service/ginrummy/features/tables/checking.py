"""`gin-rummy check`: finding ended games whose news never reached a follower."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

import gevent

from ginrummy.features.news import Follower, News, encode_news
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.errors import GameNotFound
from ginrummy.features.tables.play.news import last_news_of
from ginrummy.features.tables.storage import keys
from ginrummy.features.tables.storage.whole import is_outdated
from ginrummy.platform.greenlets import parallel_map
from ginrummy.platform.http.problems import Refused
from ginrummy.platform.redis import patrol, streams
from ginrummy.platform.redis.errors import StoreUnavailable, retry_on_conflict
from ginrummy.platform.times import SECOND

ON_ITS_WAY_MS = 5 * SECOND  # news that is younger than this is not yet missed


class Check:
    def __init__(
        self, tables: Tables, followers: Sequence[Follower], menders: Sequence[patrol.Mender]
    ) -> None:
        self._redis, self._tables = tables.service.redis, tables
        self._followers, self._menders = followers, menders
        self.ended = 0
        self.unreadable: list[str] = []

    def run(self, *, repair: bool) -> Iterator[tuple[str, list[str]]]:
        """Each incomplete game, with the groups that lack it. A repair also does a patrol."""
        suspects: dict[str, News] = {}
        for names in patrol.walk(self._redis):
            found = (re.fullmatch(keys.GAME, key.partition("}:")[2]) for key in names)
            for news in parallel_map(self._if_incomplete, [match[1] for match in found if match]):
                suspects |= {news.game_id: news} if news else {}
            if repair:
                patrol.mend_all(self._menders, names)
            gevent.sleep(patrol.PAUSE_MS / 1000)

        for game_id in self._tables.store.archive.game_ids():
            if self._is_outdated(game_id, repair=repair):
                yield game_id, ["its end, which the archive has"]
            if news := self._if_incomplete(game_id, is_archived=True):
                suspects[game_id] = news
        for news in sorted(suspects.values(), key=lambda news: news.at):  # ratings go in order
            gevent.sleep(min(max(news.at + ON_ITS_WAY_MS - self._tables.now(), 0), 5000) / 1000)
            if lacking := self._lacking(news):
                if repair:
                    # Through the stream too, for followers that cannot say what they lack.
                    streams.append(self._redis, keys.NEWS, news.game_id, encode_news(news))
                    for follower in lacking:
                        follower.follow(news)
                yield news.game_id, [follower.group for follower in lacking]

    def _is_outdated(self, game_id: str, *, repair: bool) -> bool:
        store = self._tables.store
        with suppress(Refused):
            table = store.table(game_id)
            if repair:
                return retry_on_conflict(lambda: store.drop_if_outdated(store.table(game_id)))
            return is_outdated(table, store.archived(game_id).table)
        return False

    def _if_incomplete(self, game_id: str, *, is_archived: bool = False) -> News | None:
        """A game that is both in Redis and in the archive is read once, from Redis."""
        store = self._tables.store
        try:
            table = store.find(game_id) if is_archived else store.table(game_id)
            if table.game.ending and table.archived == is_archived:
                self.ended += 1
                news = last_news_of(table, store.last_event_time(table))
                return news if self._lacking(news) else None
        except StoreUnavailable:
            raise
        except Exception as error:
            if type(error) is not GameNotFound:
                self.unreadable.append(game_id)
        return None

    def _lacking(self, news: News) -> list[Follower]:
        return [follower for follower in self._followers if follower.lacks(news)]
