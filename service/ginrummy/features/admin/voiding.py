"""Taking back a finished game. Each step is done once, and a job sees that all of them are done."""

from collections.abc import Sequence
from contextlib import suppress

from ginrummy.features.admin.games import game_of_app
from ginrummy.features.news import Follower, News
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.errors import GameNotFound
from ginrummy.features.tables.play.change import TableChange
from ginrummy.features.tables.play.committing import commit
from ginrummy.features.tables.play.news import last_news_of
from ginrummy.features.tables.table import Table
from ginrummy.messages import Message
from ginrummy.platform.apps import App
from ginrummy.platform.http.problems import Refused
from ginrummy.platform.jobs.job import Job
from ginrummy.platform.redis.errors import retry_on_conflict


class Voiding:
    def __init__(self, tables: Tables, followers: Sequence[Follower]) -> None:
        self._tables, self._followers = tables, followers
        self.jobs = tables.service.queue("voids", self._finish, at_once=1)

    def finished_game(self, app: App, game_id: str) -> Table:
        table = game_of_app(self._tables, app, game_id)
        if table.game.ending is None:
            raise Refused("game_not_finished", Message("void_too_early"))
        return table

    def void(self, game_id: str) -> None:
        with self._tables.service.redis.transaction() as change:
            job = self.jobs.add_leased(change, game_id)
        self._finish(job)
        self.jobs.release(job, None)

    def repair(self) -> Follower:
        """A restore can take back a void that the game's file still has."""

        def lacks(news: News) -> bool:
            return news.voided and not all(each.has_taken_back(news) for each in self._followers)

        return Follower("voids", lambda news: self.void(news.game_id), lacks)

    @retry_on_conflict
    def _finish(self, job: Job) -> None:
        tables = self._tables
        with suppress(GameNotFound):
            table = tables.store.find(job.subject)
            news = last_news_of(table, tables.store.last_event_time(table))
            for follower in self._followers:
                follower.take_back(news)
            if not (table := tables.store.find(job.subject)).voided:
                commit(TableChange(tables, table), voided=True)
