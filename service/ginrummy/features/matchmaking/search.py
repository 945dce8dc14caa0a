"""Quick match: a seat in a waiting game with the same terms, else in a new one.

A listed id may have no game yet, and then whoever gets there first opens it.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ginrummy.bots import ROSTER
from ginrummy.engine.events import PlayerLeft
from ginrummy.engine.rules import Rules
from ginrummy.features.matchmaking.queues import Queues
from ginrummy.features.tables.access import find_seat, seat_of
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.errors import GameNotFound, GameUnreadable
from ginrummy.features.tables.live.presence import HEARD_MS
from ginrummy.features.tables.play.change import TableChange
from ginrummy.features.tables.play.committing import commit
from ginrummy.features.tables.reading import note_waiting
from ginrummy.features.tables.seating.creating import (
    allows_player_rematch,
    check_may_send_metadata,
    check_rated_rules,
)
from ginrummy.features.tables.seating.joining import taken_by
from ginrummy.features.tables.seating.opening import TAKEN, open_table, replay
from ginrummy.features.tables.table import (
    STAND_IN,
    ChosenBy,
    Clock,
    Queued,
    QuickMatch,
    Seat,
    Table,
    TableWithSecrets,
    default_name,
)
from ginrummy.messages import Message
from ginrummy.platform.apps import App
from ginrummy.platform.http.callers import Caller
from ginrummy.platform.http.problems import Refused, invalid_field
from ginrummy.platform.http.requests.idempotency import request_secrets
from ginrummy.platform.http.requests.names import check_names
from ginrummy.platform.redis.claims import Claim
from ginrummy.platform.redis.errors import retry_on_conflict
from ginrummy.platform.redis.locks import Locks
from ginrummy.platform.times import SECOND
from ginrummy.platform.tokens import digest, new_id

USUAL_CLOCKS = tuple(map(Clock, (30, 60, 120, 86400)))


class MatchRequest(Struct, frozen=True):
    rules: Rules
    seats: int = 2
    name: str | None = None
    entropy: str = ""
    clock: Clock | None = None
    bot_after_seconds: int | None = None
    pool: str | None = None
    rated: bool = False
    metadata: dict[str, str] | None = None
    reference: str | None = None
    bot: str = STAND_IN
    hints: bool = True
    player_rematch: bool | None = None


class Wishes(NamedTuple):
    """What one person asks of the game, besides what is the same for the whole queue."""

    terms: QuickMatch
    player_rematch: bool


@dataclass
class Matchmaking:
    tables: Tables
    queues: Queues
    rating_of: Callable[[App, str, str, bool], int]  # by app, preset, player and `automated`
    locks: Locks = field(default_factory=Locks)  # one search for each queue avoids retries


def find_match(
    matchmaking: Matchmaking, app: App, caller: Caller, request: MatchRequest, key: str | None
) -> tuple[TableWithSecrets, str]:
    """Return the seat's state and its token. A player's token is the one they already have."""
    if request.metadata:
        check_may_send_metadata(caller)
    if request.reference:
        caller.require_key_for("reference")
    if ROSTER[request.bot].needs_two_seats and request.seats > 2:
        raise invalid_field("bot", "bot_needs_two_seats", bot=request.bot, seats=request.seats)
    check_names(app, caller, {"name": request.name})
    if request.rated:
        if caller.player is None:
            raise invalid_field("rated", "player_token_required")
        check_rated_rules(app, request.rules, request.seats)
        matchmaking.tables.players.check_may_be_rated(app, caller.player.id)
    terms = app.id, request.rules, request.seats, request.clock, request.pool, request.rated
    is_automated = bool(caller.player and caller.player.is_automated)
    is_the_apps_pool = bool(caller.key_app and request.pool)
    queue = digest(msgspec.json.encode([*terms, is_automated, is_the_apps_pool]).decode())

    claims = matchmaking.tables.service.claims
    with request_secrets(claims, caller, key, "match", request) as secrets:
        seat_token = None if caller.player else caller.token
        if seat_token and (state := _still_waiting(matchmaking, caller, queue)):
            _check_same_seat(state.table, state.seat or 0, caller, request)
            return state, seat_token
        token = caller.token if caller.player and caller.token else secrets.token()
        search = _Search(matchmaking, app, replace(caller, token=token), request, queue)
        with matchmaking.locks.holding(queue):
            return search.run(secrets.claim), token


def _still_waiting(matchmaking: Matchmaking, caller: Caller, queue: str) -> TableWithSecrets | None:
    """The seat of someone who asks again with their waiting seat's token."""
    queues, tables = matchmaking.queues, matchmaking.tables
    with suppress(GameNotFound):
        table = tables.store.table(queues.game_on(queues.ticket(queue, digest(caller.token or ""))))
        if (seat := find_seat(table, caller)) is not None and _is_fresh(table, tables.now()):
            note_waiting(tables, table, seat)
            return replay(tables, table.id, seat)
    return None


def _queued(caller: Caller, request: MatchRequest) -> Queued | None:
    if caller.key_app is None:
        return None
    return "closed" if request.pool or request.metadata or request.reference else "open"


def _check_same_seat(table: Table, number: int, caller: Caller, request: MatchRequest) -> None:
    """Asking again gives the same seat. The backend must not take that for one with its stake."""
    seat, is_closed = table.seats[number], _queued(caller, request) == "closed"
    if is_closed and (seat.queued != "closed" or request.reference not in (None, seat.reference)):
        raise Refused("seat_taken", Message("waiting_on_other_terms", game_id=table.id))


def _is_fresh(table: Table, now: int) -> bool:
    """Still waiting, or only just dealt: a second tap must not start a second game."""
    if table.game.ending or table.game.hand is None:
        return table.game.ending is None
    dealt_at = max(seat.joined_at or 0 for seat in table.seats)
    return table.last_event_id == table.deal_event_id and now - dealt_at < HEARD_MS


def make_room(tables: Tables, table: Table) -> TableChange | None:
    """A change in which absent seats are freed, or None if nobody is there to play."""
    if table.game.status != "waiting" or table.is_changing_tables:
        return None
    seated = [number for number, seat in enumerate(table.seats) if seat.joined_at]
    absent = [number for number in seated if not tables.presence.is_present(table, number)]
    if absent == seated:
        return None  # it is listed again as soon as someone in it is heard from
    change = TableChange(tables, table)
    for number in absent:
        change.vacate(number)
    return change


def is_closed_to(change: TableChange, seat: Seat) -> bool:
    """Whether this person must pass the game over for now, although others might sit there."""
    table, presence = change.before, change.tables.presence
    freed = (fact.seat for fact in change.facts if isinstance(fact, PlayerLeft))
    may_come_back = any(presence.may_be_reconnecting(table.id, number) for number in freed)
    return may_come_back or must_not_meet(change.tables, change.seats, seat)


def must_not_meet(tables: Tables, seats: Sequence[Seat], seat: Seat) -> bool:
    if {None, "closed"} <= {seat.queued, *(each.queued for each in seats if each.joined_at)}:
        return True
    try:
        if seat.player_id:
            tables.players.check_may_meet(seat.player_id, seats)
    except Refused:
        return True
    return False


def take_seat(change: TableChange, seat: Seat, wishes: Wishes) -> TableWithSecrets:
    """Whoever asks for bots the soonest chooses them. A seat with no name gets its number's."""
    number = next(number for number, each in enumerate(change.seats) if not each.joined_at)
    change.sit_down(number, replace(seat, name=seat.name or default_name(number)))
    terms, own = change.before.quick_match or wishes.terms, wishes.terms
    if own.bots_at is not None and own.bots_at < (terms.bots_at or inf):
        terms = replace(terms, bots_at=own.bots_at, bot=own.bot)
    terms = replace(terms, hints=terms.hints and own.hints)
    may_offer = change.before.player_rematch and wishes.player_rematch
    return TableWithSecrets(commit(change, quick_match=terms, player_rematch=may_offer)[0], number)


class _Search:
    def __init__(
        self, matchmaking: Matchmaking, app: App, caller: Caller, request: MatchRequest, queue: str
    ) -> None:
        self._tables, self._queues = matchmaking.tables, matchmaking.queues
        self._app, self._caller, self._request, self._queue = app, caller, request, queue
        self._avoided, self._rating = list[str](), None
        if request.rated and (player := caller.player):
            pool = request.rules.preset
            self._rating = matchmaking.rating_of(app, pool, player.id, player.is_automated)

    def run(self, claim: Claim | None) -> TableWithSecrets:
        """Repeats of a request, and a player's requests, move from game to game together."""
        claims, player_id = self._tables.service.claims, self._caller.player_id
        ticket = self._queues.ticket(self._queue, player_id or digest(self._caller.token or ""))
        if not player_id:
            pointer = claim.key if claim else None
            state = self._follow(pointer, claim.game_id if claim else "")
            if state.table.game.status == "waiting":
                claims.repoint(ticket, "", state.table.id)
            return state
        if claim and claim.game_id:
            table = self._tables.store.table(claim.game_id)
            return replay(self._tables, table.id, seat_of(table, self._caller))
        state = self._follow(ticket, self._queues.game_on(ticket))
        if claim:
            claims.repoint(claim.key, "", state.table.id)
        return state

    def _follow(self, pointer: str | None, game_id: str) -> TableWithSecrets:
        may_open = True  # a repeat may have chosen this id a moment ago, and not opened it yet
        while True:
            if game_id:
                if state := self._try_game(game_id, may_open=may_open):
                    return state
                if game_id not in self._avoided:  # others can still have that one
                    self._queues.unlist(self._queue, game_id)
            now = self._tables.now()
            listing = self._queues.choose(self._queue, new_id(), now, self._rating, self._avoided)
            # An old id without a game has expired, and must not come back to life.
            tried, game_id = game_id, listing.game_id
            if pointer:
                game_id = self._tables.service.claims.repoint(pointer, tried, listing.game_id)
            may_open = game_id != listing.game_id or now - listing.since < HEARD_MS

    @retry_on_conflict
    def _try_game(self, game_id: str, *, may_open: bool) -> TableWithSecrets | None:
        try:
            table = self._tables.store.table(game_id)
        except GameUnreadable:
            return None
        except GameNotFound:
            with suppress(GameNotFound):
                return self._open(game_id) if may_open else None
            return None
        if (number := find_seat(table, self._caller)) is not None:
            if self._caller.player and not _is_fresh(table, self._tables.now()):
                return None
            _check_same_seat(table, number, self._caller, self._request)
            note_waiting(self._tables, table, number)
            return replay(self._tables, game_id, number)
        if (change := make_room(self._tables, table)) is None:
            return None
        if is_closed_to(change, seat := self._seat()):
            self._avoided.append(game_id)
            return None
        return take_seat(change, seat, self._wishes())

    def _open(self, game_id: str) -> TableWithSecrets:
        request, seat, wishes = self._request, self._seat(), self._wishes()
        own = replace(seat, name=seat.name or default_name(0), joined_at=TAKEN)
        self._queues.merge_soon(game_id)
        table = open_table(
            self._tables,
            game_id,
            request.rules,
            [own, *(Seat(default_name(number)) for number in range(1, request.seats))],
            may_be_repeated=True,
            clock=request.clock,
            owner=self._app.owner,
            rated=request.rated,
            chosen_by=self._chosen_by(),
            quick_match=wishes.terms,
            player_rematch=wishes.player_rematch,
        )
        self._queues.relist(table)  # the listing is gone if this request was long on its way
        return TableWithSecrets(table, 0)

    def _chosen_by(self) -> ChosenBy:
        """A pool or an unusual clock makes a queue that only its makers know of."""
        clock, pool = self._request.clock, self._request.pool
        if pool or clock not in (None, *USUAL_CLOCKS):
            return "app" if self._caller.key_app else "players"
        return "queue"

    def _seat(self) -> Seat:
        request, player = self._request, self._caller.player
        seat = Seat(
            request.name or "",
            entropy=request.entropy,
            metadata=request.metadata or {},
            reference=request.reference,
            queued=_queued(self._caller, request),
        )
        if player is None:
            issued_at = self._tables.now() if self._caller.key_app else None
            return replace(seat, token_hash=digest(self._caller.token or ""), issued_at=issued_at)
        return taken_by(self._tables, player, seat, self._caller.seat_name(request.name))

    def _wishes(self) -> Wishes:
        request, wait = self._request, self._request.bot_after_seconds
        bots_at = None if wait is None else self._tables.now() + wait * SECOND
        terms = QuickMatch(self._queue, bots_at, self._rating, None, request.bot, request.hints)
        may_offer = allows_player_rematch(self._caller, request.player_rematch, request.metadata)
        return Wishes(terms, may_offer)
