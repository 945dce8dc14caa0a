"""Wiring."""

from functools import partial

from ginrummy.api.apps import App
from ginrummy.api.feature import Feature
from ginrummy.api.service import Service
from ginrummy.engine.rules import PRESETS
from ginrummy.players.context import Players
from ginrummy.players.replies import Rating
from ginrummy.ratings.routes import routes
from ginrummy.ratings.store import Pool
from ginrummy.store.together import together
from ginrummy.tables.context import Tables
from ginrummy.tables.news import News


def install(service: Service) -> None:
    players = service.get(Players)
    service.get(Tables).follow("ratings", partial(_count_game, service))
    players.ratings_of = partial(_ratings_of, service)
    players.rating_in = lambda app, pool, id: Pool(service.backend, app.id, pool).rating_of(id)
    players.erasers.append(partial(_forget, service))


def _count_game(service: Service, news: News) -> None:
    if not (news.rated and news.end and news.end.was_played):
        return
    places = {
        s.player_id: place
        for s, place in zip(news.seats, news.end.places, strict=True)
        if s.player_id
    }
    if len(places) > 1:  # with more seats, a player can be erased while the others play on
        app = service.apps.by_id(news.owner)
        pool = Pool(service.backend, app.id if app else news.owner, news.preset)
        pool.rate(news.game_id, news.at, list(places), list(places.values()))


def _ratings_of(service: Service, app: App, player_id: str) -> dict[str, Rating]:
    skills = together(lambda name: Pool(service.backend, app.id, name).skill_of(player_id), PRESETS)
    return {
        name: Rating(skill.rating, skill.deviation, skill.games, skill.is_provisional)
        for name, skill in zip(PRESETS, skills, strict=True)
        if skill
    }


def _forget(service: Service, app: App, player_id: str) -> None:
    pools = [Pool(service.backend, app_id, name) for app_id in app.ids for name in PRESETS]
    together(lambda pool: pool.forget(player_id), pools)


FEATURE = Feature(install, [routes])
