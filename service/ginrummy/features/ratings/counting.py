"""Keeping ratings in step with games and players."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import msgspec

from ginrummy.engine.rules import PRESETS
from ginrummy.features.news import News
from ginrummy.features.players.keys import of_player
from ginrummy.features.players.replies import Rating
from ginrummy.features.players.store import Player, PlayerStore
from ginrummy.features.ratings.rules import after_fair_game
from ginrummy.features.ratings.seasons import Seasons
from ginrummy.features.ratings.store import COUNTED_SECONDS, Pool
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.play import managing
from ginrummy.platform.apps import App, key_of
from ginrummy.platform.config.rule_sets import AUTOMATED
from ginrummy.platform.greenlets import parallel_map
from ginrummy.platform.service import Service
from ginrummy.platform.times import DAY, SECOND, moment

HISTORY_KEY = "app:([^:]+):ratings:([^:/]+)/history:(.+)"


def pool_name(preset: str, is_automated: bool) -> str:
    return AUTOMATED + preset if is_automated else preset


class Ratings:
    def __init__(self, service: Service, players: PlayerStore) -> None:
        self._redis, self._now, self._apps = service.redis, service.now, service.apps
        self.players, self.claims = players, service.claims
        self.seasons = Seasons(service.redis, service.now)

    def pool(self, app_id: str | None, name: str) -> Pool:
        return Pool(self._redis, app_id, name, self.seasons.current(app_id))

    def pools(self, app_id: str | None) -> dict[str, Pool]:
        """All that may hold a rating, also those of rule sets that the app has since removed."""
        presets = [pool_name(preset, kind) for kind in (False, True) for preset in PRESETS]
        names = [*presets, *sorted(self._redis.texts("SMEMBERS", _own_pools_key(app_id)))]
        season = self.seasons.current(app_id)
        return {name: Pool(self._redis, app_id, name, season) for name in names}

    def of_player(self, app: App, player: Player) -> dict[str, Rating]:
        names, season = app.settings.rule_book.presets, self.seasons.current(app.id)
        pools = [Pool(self._redis, app.id, pool_name(n, player.automated), season) for n in names]
        skills = parallel_map(lambda pool: pool.skill_of(player.id), pools)
        return {
            name: Rating(skill.rating, skill.deviation, skill.games, skill.is_provisional)
            for name, skill in zip(names, skills, strict=True)
            if skill
        }

    def rating_in(self, app: App, preset: str, player_id: str, is_automated: bool) -> int:
        return self.pool(app.id, pool_name(preset, is_automated)).rating_of(player_id)

    def changes_of(self, news: News) -> dict[str, float]:
        """By player. Whoever asks first rates the game."""
        if not (news.end and (places := _places_in(news))):
            return {}
        pool, app = self._pool_of(news), self._apps.by_id(news.owner)
        ceiling = app.settings.cheap_win_ceiling if app and news.end.is_cheap else 0
        rule = partial(after_fair_game, places=list(places.values()), ceiling=ceiling)
        changes = pool.counted_changes(news.game_id)
        if changes is None and (not self._is_old(news) or self.lacks(news)):
            self._catch_up(pool, news, list(places))
            changes = pool.rate(news.game_id, news.at, list(places), rule)
        # The news of a game that is made again has no id for a player who is since erased.
        is_whole = len(changes or ()) == len(places)
        return dict(zip(places, changes, strict=True)) if changes and is_whole else {}

    def follow(self, tables: Tables, news: News) -> None:
        if changes := self.changes_of(news):
            managing.show_rating_changes(tables, news.game_id, changes)

    def lacks(self, news: News) -> bool:
        places = _places_in(news)
        if not places or self._pool_of(news).counted_changes(news.game_id) is not None:
            return False
        pool, present = self._pool_of(news), self.players.find_all(places).values()
        counted = {change.game_id for each in present for change in pool.history_of(each.id)}
        counted |= {row["game_id"] for each in present for row in self._former_changes(each.id)}
        return bool(present) and news.game_id not in counted

    def take_back(self, news: News) -> None:
        """Undo a game for those of its players who are not erased."""
        if not news.rated:
            return
        self.changes_of(news)  # it may have ended a moment ago
        pool = self._pool_of(news)
        pool.never_rate(news.game_id)  # news on its way may name a player who is since erased
        season = self.seasons.current(self._app_id_of(news), news.at)
        for player_id in filter(None, (seat.player_id for seat in news.seats)):
            pool.take_back(news.game_id, player_id, season, max(self._now(), news.at + 1))

    def set_ranked(self, app: App, player: Player, *, is_ranked: bool) -> None:
        named = self.pools(app.id).items()
        pools = [pool for name, pool in named if name.startswith(AUTOMATED) == player.automated]
        parallel_map(lambda pool: pool.set_ranked(player.id, is_ranked=is_ranked), pools)

    def export(self, app: App, player_id: str) -> Iterator[object]:
        yield from self._former_changes(player_id)
        for name, pool in self.pools(app.id).items():
            for change in pool.history_of(player_id):
                yield {"pool": name, **change._asdict(), "at": moment(change.at)}

    def forget(self, app: App, player_id: str) -> None:
        parallel_map(lambda pool: pool.forget(player_id), self.pools(app.id).values())

    def reconcile(self, key: str, app_id: str, pool: str, player_id: str) -> None:
        """A guest who has expired leaves the board."""
        if self.players.find(player_id) is None:
            self.pool(app_id, pool).forget(player_id)

    def _former_changes(self, player_id: str) -> list[dict[str, Any]]:
        """From an app that has since become part of this one. Migration 8 kept them."""
        stored = self._redis.read("HGET", of_player(player_id).games, "former_ratings")
        return msgspec.json.decode(stored or b"[]", type=list[dict[str, Any]])

    def _catch_up(self, pool: Pool, news: News, player_ids: list[str]) -> None:
        """A pool can be newer than an erasure or a sanction, which then has not reached it.

        The pool is listed before the players are read, so a later change to them finds it.
        """
        if news.preset not in PRESETS:
            self._redis.write("SADD", _own_pools_key(self._app_id_of(news)), _pool_name_of(news))
        known = self.players.find_all(player_ids)
        for id in player_ids:
            player, is_ranked = known.get(id), True
            while player and player.is_ranked(self._now()) != is_ranked:
                pool.set_ranked(id, is_ranked=(is_ranked := not is_ranked))
                player = self.players.find(id)
            if player is None:
                pool.forget(id)

    def _is_old(self, news: News) -> bool:
        """The mark that says it was counted may have gone, so only the histories can tell."""
        return self._now() - news.at > COUNTED_SECONDS * SECOND - DAY

    def _pool_of(self, news: News) -> Pool:
        return self.pool(self._app_id_of(news), _pool_name_of(news))

    def _app_id_of(self, news: News) -> str | None:
        return app.id if (app := self._apps.by_id(news.owner)) else news.owner


def _pool_name_of(news: News) -> str:
    return pool_name(news.preset, any(seat.automated for seat in news.seats))


def _places_in(news: News) -> dict[str, int]:
    """By player. It is empty if the game changes no rating."""
    if not (news.rated and news.end and news.end.was_played):
        return {}
    seats = zip(news.seats, news.end.places, strict=True)
    places = {seat.player_id: place for seat, place in seats if seat.player_id}
    return places if len(places) > 1 else {}  # a player can be erased while the others play on


def _own_pools_key(app_id: str | None) -> str:
    return key_of(app_id, "own-pools")
