"""The routes of ratings and leaderboards."""

from msgspec import Struct

from ginrummy.features.players.profiles import find_player
from ginrummy.features.ratings.counting import Ratings, pool_name
from ginrummy.features.ratings.store import Pool
from ginrummy.messages import Message
from ginrummy.platform.apps import App
from ginrummy.platform.http.gate import calling_app, calling_player
from ginrummy.platform.http.problems import Refused, declare_problems
from ginrummy.platform.http.requests.fields import QueryBoolean, Text
from ginrummy.platform.http.requests.paging import (
    PageQuerySchema,
    RankingQuerySchema,
    cursor_of,
    position_of,
)
from ginrummy.platform.http.routes import Routes
from ginrummy.platform.times import Moment, moment

routes = Routes[Ratings]("ratings", "Ratings and leaderboards. A pool is named after its rules.")

declare_problems(404, "pool_not_found")


class RatingChange(Struct):
    """`rating` and `deviation` are as they were after this game."""

    game_id: str
    at: Moment
    rating: float
    deviation: float
    change: float


class RatingHistory(Struct):
    changes: list[RatingChange]
    next_cursor: str | None


class LeaderboardQuerySchema(RankingQuerySchema):
    season = Text(20, about="A season's id. Default: the current one.")
    provisional = QueryBoolean(load_default=True, about="`false` ranks only settled players.")
    automated = QueryBoolean(load_default=False, about="The board of automated players.")


class LeaderboardEntry(Struct):
    """Equal ratings share a `rank`: 1, 1, 3."""

    rank: int
    player_id: str
    name: str
    rating: float
    games: int
    provisional: bool
    avatar: str | None
    automated: bool


class Leaderboard(Struct):
    entries: list[LeaderboardEntry]
    next_cursor: str | None


def _pool(ratings: Ratings, app: App, name: str, is_automated: bool) -> Pool:
    if name.lower() not in (presets := app.settings.rule_book.presets):
        raise Refused("pool_not_found", Message("pool_not_found", choices=tuple(presets)))
    return ratings.pool(app.id, pool_name(name.lower(), is_automated))


@routes.operation("GET", "/players/<player_id>/ratings/<pool>", needs="viewer")
@routes.errors("pool_not_found", "token_required")
@routes.query(PageQuerySchema)
def list_rating_changes(
    ratings: Ratings, player_id: str, pool: str, limit: int, cursor: str | None
) -> RatingHistory:
    """List the changes of a rating

    One for each rated game, the latest first. The id may be `me`.
    """
    app, player = find_player(ratings.players, player_id)
    end, rated = position_of(cursor), _pool(ratings, app, pool, player.automated)
    found, older = rated.changes(player.id, None if end is None else int(end), limit)
    changes = [
        RatingChange(c.game_id, moment(c.at), c.rating, c.deviation, c.rating - c.before)
        for c in found
    ]
    return RatingHistory(changes, cursor_of(older) if older else None)


@routes.operation("GET", "/leaderboards/<pool>", needs="organiser")
@routes.errors("player_not_found", "pool_not_found", "season_not_found", "token_required")
@routes.query(LeaderboardQuerySchema)
def get_leaderboard(
    ratings: Ratings,
    pool: str,
    limit: int,
    provisional: bool,
    automated: bool,
    season: str | None,
    cursor: str | None,
    around: str | None,
) -> Leaderboard:
    """Read a leaderboard

    The app's players who have a rated game in this pool and season, the highest rating first.
    """
    centre = None if cursor else calling_player().id if around == "me" else around
    app, first = calling_app(), int(position_of(cursor) or 0)
    found = _pool(ratings, app, pool, automated)
    number = int(ratings.seasons.find(app.id, season).id) if season else found.season
    page = found.page(number, first, limit, centre, settled=not provisional)
    if page is None:
        raise Refused("player_not_found", Message("player_not_ranked"))
    known = ratings.players.find_all(id for _, id, _ in page.entries)
    entries = [
        LeaderboardEntry(
            rank, id, who.name, s.rating, s.games, s.is_provisional, who.avatar, automated
        )
        for rank, id, s in page.entries
        if (who := known.get(id))
    ]
    end = page.first + limit
    return Leaderboard(entries, cursor_of(end) if end < page.size else None)
