"""The routes of seasons."""

from typing import Any

from flask import Response
from msgspec import Struct

from ginrummy.features.ratings.counting import Ratings
from ginrummy.features.ratings.seasons import Season
from ginrummy.platform.http import audit
from ginrummy.platform.http.gate import caller, calling_app
from ginrummy.platform.http.replies import reply
from ginrummy.platform.http.requests.fields import Name, Request, Time
from ginrummy.platform.http.requests.idempotency import request_secrets
from ginrummy.platform.http.routes import Routes

routes = Routes[Ratings]("seasons", "Fresh starts for the leaderboards.")


class SeasonRequestSchema(Request):
    name = Name(80, required=True)
    starts_at = Time(about="Default: now.")


class SeasonList(Struct):
    seasons: list[Season]


@routes.operation("POST", "/seasons", needs="staff")
@routes.errors("not_allowed")
@routes.body(SeasonRequestSchema, {"name": "Spring"})
@routes.reply(201, Season)
@routes.idempotent()
def create_season(ratings: Ratings, asked: dict[str, Any], key: str | None) -> Response:
    """Start a season

    Its boards start empty, and each rating moves halfway back to 1500.
    """
    with request_secrets(ratings.claims, caller(), key, "season", asked) as secrets:
        terms = secrets.id(), asked["name"], asked.get("starts_at")
        season = ratings.seasons.add(calling_app().id, *terms)
    audit.record("start_season", season.id, season.name)
    return reply(season, 201)


@routes.operation("GET", "/seasons", needs="organiser")
def list_seasons(ratings: Ratings) -> SeasonList:
    """List the seasons

    The latest first. All that came before the first new season is season 1.
    """
    return SeasonList(ratings.seasons.all(calling_app().id)[::-1])


@routes.operation("DELETE", "/seasons/<season_id>", needs="staff")
@routes.errors("season_has_started")
@routes.reply(204, description="The season will not start.")
def cancel_season(ratings: Ratings, season_id: str) -> None:
    """Cancel a season that has not started

    Only the latest can be cancelled.
    """
    ratings.seasons.cancel(calling_app().id, season_id)
    audit.record("cancel_season", season_id, "")
