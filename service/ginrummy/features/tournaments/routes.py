"""The routes of tournaments. In each, the id may be `daily`."""

from typing import Any, get_args

from flask import Response, request

from ginrummy.bots import ROSTER
from ginrummy.features.tables.http.replies import game_of
from ginrummy.features.tables.http.requests import ClockRequestSchema, RulesRequestSchema
from ginrummy.features.tournaments import entering, making, reading, replies
from ginrummy.features.tournaments import tournament as limits
from ginrummy.features.tournaments.context import Tournaments
from ginrummy.features.tournaments.tournament import Format, Status, Tournament
from ginrummy.platform.http import audit
from ginrummy.platform.http.gate import caller, calling_app, calling_player
from ginrummy.platform.http.replies import reply
from ginrummy.platform.http.requests import fields
from ginrummy.platform.http.requests.fields import Request
from ginrummy.platform.http.requests.language import language
from ginrummy.platform.http.requests.names import check_names
from ginrummy.platform.http.requests.paging import PageQuerySchema, RankingQuerySchema
from ginrummy.platform.http.routes import Routes
from ginrummy.platform.http.spec.document import REPLAYED

routes = Routes[Tournaments]("tournaments", "Tournaments, and the daily deal, whose id is `daily`.")

_ONE = "/tournaments/<tournament_id>"


class TournamentRequestSchema(Request):
    name = fields.Name(80, required=True)
    format = fields.Choice(get_args(Format), required=True)
    rules = fields.Nested(RulesRequestSchema)
    clock = fields.Nested(ClockRequestSchema)
    rated = fields.Boolean()
    unlisted = fields.Boolean(about="Only those who are given its id find it.")
    signed_in_only = fields.Boolean(about="Guests may not enter.")
    automated = fields.Boolean(about="It is for automated players, and only for them.")
    max_players = fields.Integer(
        2, limits.MOST_CONTEST_ENTRANTS, about="4096 at most, except in a contest."
    )
    starts_at = fields.Time(about="Default: when its maker starts it, or for a contest now.")
    rounds = fields.Integer(
        1, limits.MOST_ROUNDS, about="`swiss`. Default: enough for one unbeaten player."
    )
    hands = fields.Integer(1, limits.MOST_HANDS, about="`same_deals`. Default: 5.")
    bot = fields.Choice(ROSTER, about="`same_deals`. Default: expert.")
    ends_at = fields.Time(about="`same_deals`, where it is required.")


class TournamentListQuerySchema(PageQuerySchema):
    status = fields.Choice(get_args(Status), about="Default: all.")
    mine = fields.QueryBoolean(
        load_default=False, about="Those that you made or entered, unlisted too."
    )


class RoundQuerySchema(PageQuerySchema):
    round = fields.QueryInteger(1, 1000, about="Default: every round.")


def _find(tournaments: Tournaments, tournament_id: str) -> Tournament:
    return making.find(tournaments, calling_app(), tournament_id).tournament


def _audit(action: str, tournament_id: str) -> None:
    """A backend may make and start thousands, so of the app's key only a cancellation is noted."""
    if caller().staff and (action == "cancel_tournament" or not caller().key_app):
        audit.record(action, tournament_id, "", once=True)


def _view(tournaments: Tournaments, tournament: Tournament) -> replies.TournamentView:
    return reading.view_of(tournaments, tournament, caller(), language())


@routes.operation("POST", "/tournaments", needs="organiser")
@routes.errors("token_required", "not_allowed")
@routes.body(TournamentRequestSchema, {"name": "Friday night", "format": "swiss", "rounds": 4})
@routes.reply(201, replies.TournamentView, headers=REPLAYED)
@routes.idempotent()
def create_tournament(tournaments: Tournaments, asked: dict[str, Any], key: str | None) -> Response:
    """Make a tournament

    It needs the API key or a staff key. A player can make an unlisted one, if the app allows
    that or the service has no keys. Once started, it runs by itself. Games have two seats.
    """
    check_names(calling_app(), caller(), {"name": asked["name"]})
    tournament, replayed = making.make(tournaments, calling_app(), caller(), asked, key)
    _audit("make_tournament", tournament.id)
    response = reply(_view(tournaments, tournament), 201, replayed=replayed)
    response.headers["Location"] = f"{request.script_root}/v1/tournaments/{tournament.id}"
    return response


@routes.operation("GET", "/tournaments", needs="organiser")
@routes.errors("token_required")
@routes.query(TournamentListQuerySchema)
def list_tournaments(
    tournaments: Tournaments, limit: int, mine: bool, status: Status | None, cursor: str | None
) -> replies.TournamentList:
    """List the app's tournaments

    The latest made first.
    """
    app = calling_app()
    return reading.list_of(tournaments, app, caller(), language(), status, limit, cursor, mine=mine)


@routes.operation("GET", _ONE, needs="organiser")
def get_tournament(tournaments: Tournaments, tournament_id: str) -> replies.TournamentView:
    """Read a tournament

    `daily` is today's same-deals contest, by UTC, and `daily-2026-03-01` is that day's. With a
    player's token, `you` has their line in the standings and their latest game.
    """
    return _view(tournaments, _find(tournaments, tournament_id))


@routes.operation("DELETE", _ONE, needs="organiser")
@routes.errors("not_allowed", "tournament_over")
@routes.reply(204, description="It is cancelled.")
def cancel_tournament(tournaments: Tournaments, tournament_id: str) -> None:
    """Cancel a tournament

    For its maker. Games that are still going on are aborted.
    """
    making.cancel(tournaments, calling_app(), caller(), tournament_id)
    _audit("cancel_tournament", tournament_id)


@routes.operation("POST", f"{_ONE}/start", needs="organiser")
@routes.errors("not_allowed", "tournament_over", "too_few_entrants")
def start_tournament(tournaments: Tournaments, tournament_id: str) -> replies.TournamentView:
    """Start a tournament now

    For its maker. Entries close, and the first round is dealt a moment later. Asking again is
    harmless.
    """
    tournament = making.start(tournaments, calling_app(), caller(), tournament_id)
    _audit("start_tournament", tournament.id)
    return _view(tournaments, tournament)


@routes.operation("POST", f"{_ONE}/entries", needs="player")
@routes.errors(
    "not_allowed",
    "entries_closed",
    "already_attempted",
    "tournament_full",
    "player_not_found",
    "game_not_found",
)
def enter_tournament(tournaments: Tournaments, tournament_id: str) -> replies.Entry:
    """Enter a tournament

    Entering twice enters once. In a same-deals contest the reply has your game, and entering
    again gives the same game. In a Swiss, a player who missed a game enters again to be paired.
    """
    tournament = _find(tournaments, tournament_id)
    state = entering.enter(tournaments, tournament, calling_player())
    return replies.Entry(_view(tournaments, tournament), game_of(state) if state else None)


@routes.operation("DELETE", f"{_ONE}/entries/me", needs="player")
@routes.errors("tournament_over")
@routes.reply(204, description="You are not, or no longer, playing in it.")
def withdraw_from_tournament(tournaments: Tournaments, tournament_id: str) -> None:
    """Withdraw from a tournament

    After the start you resign your game, keep your line in the standings, and cannot come back.
    """
    entering.withdraw(tournaments, _find(tournaments, tournament_id), calling_player().id)


@routes.operation("GET", f"{_ONE}/standings", needs="organiser")
@routes.errors("player_not_found", "token_required")
@routes.query(RankingQuerySchema)
def get_standings(
    tournaments: Tournaments, tournament_id: str, limit: int, cursor: str | None, around: str | None
) -> replies.StandingList:
    """Read the standings

    The best first. Before the start they list the entrants.
    """
    centre = None if cursor else calling_player().id if around == "me" else around
    tournament = _find(tournaments, tournament_id)
    return reading.standings_of(tournaments, tournament, limit, cursor, centre)


@routes.operation("GET", f"{_ONE}/games", needs="organiser")
@routes.query(RoundQuerySchema)
def list_tournament_games(
    tournaments: Tournaments, tournament_id: str, limit: int, round: int | None, cursor: str | None
) -> replies.TournamentGames:
    """List a tournament's games

    By round, and within a knockout's round from the top of the bracket. A bye is no game.
    """
    return reading.games_of(tournaments, _find(tournaments, tournament_id), round, limit, cursor)
