"""Making, starting and cancelling a tournament."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from typing import Any

from msgspec.structs import replace

from ginrummy.features.tables.seating.creating import check_rated_rules
from ginrummy.features.tables.table import Clock
from ginrummy.features.tournaments import tournament as limits
from ginrummy.features.tournaments.context import Tournaments
from ginrummy.features.tournaments.director import started
from ginrummy.features.tournaments.pairing import most_swiss_rounds
from ginrummy.features.tournaments.store import Saved
from ginrummy.features.tournaments.tournament import Tournament
from ginrummy.messages import Message
from ginrummy.platform.apps import OPEN_ID, App
from ginrummy.platform.config import RateLimit
from ginrummy.platform.http import gate
from ginrummy.platform.http.callers import Caller
from ginrummy.platform.http.problems import Refused, invalid_field
from ginrummy.platform.http.requests.idempotency import request_secrets
from ginrummy.platform.redis.errors import Conflict, retry_on_conflict
from ginrummy.platform.times import DAY, moment
from ginrummy.platform.tokens import RequestSecrets, digest

DAILY = "daily"
DAILY_HANDS = 5
CONTEST_BOT = "expert"
ROUND_CLOCK = Clock(60)
FURTHEST_AHEAD_DAYS = 365
MADE_BY_A_PLAYER = RateLimit(100, 86400)

Change = Callable[[Tournament], Tournament]
_FORMAT_OF = {"rounds": "swiss"} | dict.fromkeys(("hands", "bot", "ends_at"), "same_deals")


def find(tournaments: Tournaments, app: App, id: str) -> Saved:
    if id == DAILY or id.startswith(f"{DAILY}-"):
        return _daily(tournaments, app, id.partition("-")[2])
    saved = tournaments.store.read(id)
    if not app.owns(saved.tournament.owner):
        raise Refused("tournament_not_found")
    return saved


def is_maker(tournament: Tournament, caller: Caller) -> bool:
    is_own = caller.player is not None and tournament.maker_hash == digest(caller.player.id)
    return not tournament.is_daily and (is_own or caller.staff is not None)


def may_make(app: App, caller: Caller) -> bool:
    return caller.staff is not None or app.settings.player_tournaments


def make(
    tournaments: Tournaments, app: App, caller: Caller, asked: dict[str, Any], key: str | None
) -> tuple[Tournament, bool]:
    """Return the tournament, and whether this request had been here before."""
    is_club = caller.staff is None
    if not may_make(app, caller):
        raise Refused("not_allowed", Message("tournament_needs_key"))
    with request_secrets(tournaments.service.claims, caller, key, "tournament", asked) as derived:
        with suppress(Refused):
            return tournaments.store.read(derived.id()).tournament, True
        maker = None if caller.staff else gate.calling_player().id
        tournament = _new(derived.id(), app, tournaments.service.now(), asked, is_club=is_club)
        if maker:
            gate.count_against(MADE_BY_A_PLAYER, f"tournaments:{digest(maker)}")
            tournaments.service.headroom.reserve(tournament.id, 2048)
            tournaments.store.note_entry(maker, tournament.id)
        return _store(tournaments, replace(tournament, maker_hash=digest(maker) if maker else None))


def start(tournaments: Tournaments, app: App, caller: Caller, id: str) -> Tournament:
    def change(tournament: Tournament) -> Tournament:
        if tournament.status == "cancelled":
            raise Refused("tournament_over")
        if tournament.status != "open":
            return tournament
        if tournament.format != "same_deals" and (count := tournaments.store.entrant_count(id)) < 2:
            raise Refused("too_few_entrants", Message("too_few_entrants", count=count))
        return started(replace(tournament, starts_at=tournaments.service.now()))

    return _as_maker(tournaments, app, caller, id, change)


def cancel(tournaments: Tournaments, app: App, caller: Caller, id: str) -> None:
    def change(tournament: Tournament) -> Tournament:
        if tournament.status == "finished":
            raise Refused("tournament_over")
        if tournament.status == "cancelled":
            return tournament
        return tournament.cancelled("tournament.cancelled_by_maker", "closing")

    _as_maker(tournaments, app, caller, id, change)


@retry_on_conflict
def _as_maker(
    tournaments: Tournaments, app: App, caller: Caller, id: str, change: Change
) -> Tournament:
    saved = find(tournaments, app, id)
    if not is_maker(saved.tournament, caller):
        raise Refused("not_allowed", Message("not_the_maker"))
    if (changed := change(saved.tournament)) != saved.tournament:
        tournaments.store.save(saved, changed)
        tournaments.store.index(changed)
    return changed


def _new(
    id: str, app: App, now: int, asked: dict[str, Any], *, is_club: bool = False
) -> Tournament:
    is_contest = asked["format"] == "same_deals"
    for field, format in _FORMAT_OF.items():
        if field in asked and format != asked["format"]:
            raise invalid_field(field, "only_for_format", format=format)
    for field in ("starts_at", "ends_at"):
        if asked.get(field, now) > now + FURTHEST_AHEAD_DAYS * DAY:
            raise invalid_field(field, "too_far_ahead", days=FURTHEST_AHEAD_DAYS)
    most = limits.MOST_CONTEST_ENTRANTS if is_contest else limits.MOST_PAIRED_ENTRANTS
    most = limits.MOST_IN_A_CLUB if is_club else most
    if "clock" in asked and asked["clock"].when_opened:
        raise invalid_field("clock.when_opened", "clock_must_run")
    if asked.get("max_players", 2) > most:
        raise invalid_field("max_players", "out_of_range", low=2, high=most)

    rules = app.settings.rule_book.rules(**asked.get("rules", {}))
    fields = {"max_players": most, **asked, "rules": rules}
    fields["is_unlisted"] = fields.pop("unlisted", False) or is_club
    tournament = Tournament(id, app.id, secrets.token_hex(32), created_at=now, **fields)
    return _as_contest(tournament, now) if is_contest else _as_paired(app, tournament, now)


def _as_paired(app: App, tournament: Tournament, now: int) -> Tournament:
    if tournament.rated:
        check_rated_rules(app, tournament.rules, 2)
    if tournament.starts_at and tournament.starts_at <= now:
        raise invalid_field("starts_at", "start_is_past")
    if (tournament.rounds or 0) > (most := most_swiss_rounds(tournament.max_players)):
        raise invalid_field("rounds", "too_many_rounds", players=tournament.max_players, count=most)
    return replace(tournament, clock=tournament.clock or ROUND_CLOCK)


def _as_contest(tournament: Tournament, now: int) -> Tournament:
    starts_at, hands = tournament.starts_at or now, tournament.hands or DAILY_HANDS
    if tournament.ends_at is None:
        raise invalid_field("ends_at", "field_required")
    if tournament.ends_at <= max(starts_at, now):
        raise invalid_field("ends_at", "end_before_start")
    if tournament.rated:
        raise invalid_field("rated", "contest_is_unrated")
    # Hand n must have the same dealer for everyone, and no score may end the game early.
    rules = replace(tournament.rules, max_hands=hands, target_score=1000, alternate_deal=True)
    bot = tournament.bot or CONTEST_BOT
    contest = replace(tournament, rules=rules, starts_at=starts_at, hands=hands, bot=bot)
    return started(contest) if starts_at <= now else contest


def _daily(tournaments: Tournaments, app: App, day: str) -> Saved:
    """Today's makes itself. An earlier day's is there only if someone asked for it that day."""
    now = tournaments.service.now()
    midnight = today = now - now % DAY
    if day:
        try:
            midnight = (date.fromisoformat(day) - date(1970, 1, 1)).days * DAY
        except ValueError:
            raise Refused("tournament_not_found") from None
    owner = None if app.id == OPEN_ID else app.id  # as stored contests spell it
    id = RequestSecrets(f"daily {owner} {midnight}".encode()).id()
    if midnight != today:
        return tournaments.store.read(id)
    with suppress(Refused):
        return tournaments.store.read(id)
    name = f"Daily deal {moment(midnight):%Y-%m-%d}"
    asked = {"name": name, "format": "same_deals", "starts_at": midnight, "ends_at": midnight + DAY}
    _store(tournaments, replace(_new(id, app, now, asked), is_daily=True))
    return tournaments.store.read(id)


def _store(tournaments: Tournaments, tournament: Tournament) -> tuple[Tournament, bool]:
    try:
        tournaments.store.save(None, tournament)
    except Conflict:
        return tournaments.store.read(tournament.id).tournament, True
    tournaments.store.index(tournament)
    return tournament, False
