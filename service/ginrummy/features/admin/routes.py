"""The operator's other routes: reports, games, a leaked key, figures and the audit log."""

from typing import Any

from flask import Response

from ginrummy.features.admin import requests
from ginrummy.features.admin.context import Admin
from ginrummy.features.admin.games import file_of_game
from ginrummy.features.admin.replies import AuditLog, DailyFigures, GameFile, StaffKey, VoidedGame
from ginrummy.features.review import feature as review
from ginrummy.features.review.report import Review, ReviewProgress
from ginrummy.features.social.replies import Report, ReportList
from ginrummy.platform.http import audit
from ginrummy.platform.http.callers import Caller
from ginrummy.platform.http.gate import caller, calling_app, calling_staff
from ginrummy.platform.http.problems import Refused, invalid_field
from ginrummy.platform.http.routes import Routes
from ginrummy.platform.times import as_text
from ginrummy.platform.tokens import ID

routes = Routes[Admin]("moderation", "For staff: reports, games, figures and the log.", "/v1/admin")


@routes.operation("GET", "/me", needs="staff")
def get_staff_key(admin: Admin) -> StaffKey:
    """Read whose key this is

    Only the app's own key can make a recovery code.
    """
    app, name = calling_staff()
    return StaffKey(name, app.settings.name, caller().key_app is not None)


@routes.operation("GET", "/reports", needs="staff")
@routes.query(requests.ReportQuerySchema)
def list_reports(admin: Admin, limit: int, cursor: str | None, status: str | None) -> ReportList:
    """List the app's reports

    The oldest first, for 180 days. A report goes when either of its players is erased.
    """
    return admin.reports.page(calling_app(), status or "open", limit, cursor)


@routes.operation("PATCH", "/reports/<report_id>", needs="staff")
@routes.body(requests.ReportChangeSchema, {"status": "closed", "reason": "Renamed"})
def close_report(admin: Admin, asked: dict[str, str], report_id: str) -> Report:
    """Close a report

    Asking again is harmless.
    """
    report = admin.reports.find(calling_app(), report_id)
    if report and report.status == "open":
        why = asked["reason"]
        audit.record("close_report", report.id, why, once=True, player_id=report.player_id)
        report = admin.reports.close(calling_app(), report_id)
    if report is None:
        raise Refused("report_not_found")
    return report


@routes.operation("GET", "/games/<game_id>", needs="staff")
def get_game_file(admin: Admin, game_id: str) -> GameFile:
    """Read a game's file

    Its players, its state and the hands that are over, for the app's private games too.
    """
    return file_of_game(admin.tables, calling_app(), game_id)


@routes.operation("POST", "/games/<game_id>/void", needs="staff")
@routes.errors("game_not_finished")
@routes.body(requests.ReasonSchema, {"reason": "One person held both seats"})
def void_game(admin: Admin, asked: dict[str, str], game_id: str) -> VoidedGame:
    """Void a finished game

    It takes back the game's rating changes and statistics, once. In a contest, its player loses
    their place. A Swiss or knockout keeps the result, because later rounds were paired by it.
    """
    table = admin.voiding.finished_game(calling_app(), game_id)
    if not table.voided:
        audit.record("void", table.id, asked["reason"], once=True)
        admin.voiding.void(table.id)
    return VoidedGame(table.id, voided=True)


@routes.operation("GET", "/games/<game_id>/review", needs="staff", rate_limited=True)
@routes.errors("game_not_finished", "game_is_sealed", "review_needs_two_seats", "too_many_streams")
@routes.query(review.ReviewQuerySchema)
@routes.reply(200, Review)
@routes.reply(202, ReviewProgress)
def get_review_for_staff(admin: Admin, game_id: str, wait: int) -> Response:
    """Review a finished game

    As `GET /v1/games/{game_id}/review`, for the app's private games too.
    """
    table = admin.voiding.finished_game(calling_app(), game_id)
    return review.answer(admin.reviews, Caller(key_app=calling_app()), table.id, wait)


@routes.operation("POST", "/sign-out", needs="staff")
@routes.headers(audit.HEADER)
@routes.body(requests.SignOutSchema, {"since": "2026-01-01T12:00:00Z", "reason": "Leaked key"})
@routes.reply(204, description="Those tokens stop working within 5 seconds.")
def revoke_issued_tokens(admin: Admin, asked: dict[str, Any]) -> None:
    """Revoke what a leaked key was given

    Every player's token, seat's token and recovery code that any of the app's keys was given from
    `since` until now. Replace the key first.
    """
    sessions, since, now = admin.players.sessions, asked["since"], admin.players.service.now()
    if since > now:
        raise invalid_field("since", "since_is_future")
    audit.record("revoke_tokens", "", asked["reason"], since=as_text(since))
    sessions.leaks.add(calling_app(), since, now)
    sessions.announce_change("")


@routes.operation("GET", "/stats", needs="staff")
@routes.query(requests.DaysQuerySchema)
def get_daily_figures(admin: Admin, days: int) -> DailyFigures:
    """Read the daily figures

    By UTC, today first. A player is active on a day if they sign in or use a token.
    """
    return DailyFigures(admin.players.figures.days(calling_app(), days))


@routes.operation("GET", "/audit", needs="staff")
@routes.query(requests.AuditQuerySchema)
def get_audit_log(
    admin: Admin, limit: int, cursor: str | None, action: str | None, subject: str | None
) -> AuditLog:
    """Read the audit log

    The latest first, for two years. With a filter, a page can be short and still have a next one.
    """
    entries, following = audit.page(calling_app(), limit, cursor, action, subject)
    ids = {each.subject for each in entries if ID.fullmatch(each.subject)}
    names = {each.id: each.name for each in admin.players.store.find_all(ids).values()}
    for id in {each.subject for each in entries if each.action.endswith("_tournament")}:
        if name := admin.tournament_name(id):
            names[id] = name
    return AuditLog(entries, following, names)
