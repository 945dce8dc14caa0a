"""Creating a game from a client's request."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from ginrummy.engine import lessons
from ginrummy.engine.moves import Move
from ginrummy.engine.rules import Rules
from ginrummy.engine.state import Deal
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.errors import GameNotFound
from ginrummy.features.tables.http.replies import Credential
from ginrummy.features.tables.seating.invitations import short_code_for
from ginrummy.features.tables.seating.opening import TAKEN, open_table, replay
from ginrummy.features.tables.seating.practice import Practice, PracticeRequest, practice_for
from ginrummy.features.tables.table import Clock, Seat, TableWithSecrets, default_name
from ginrummy.messages import Message
from ginrummy.platform.apps import App
from ginrummy.platform.http.callers import Caller
from ginrummy.platform.http.problems import Refused, invalid_field
from ginrummy.platform.http.requests.idempotency import request_secrets
from ginrummy.platform.http.requests.names import check_names
from ginrummy.platform.redis.errors import Conflict
from ginrummy.platform.times import SECOND
from ginrummy.platform.tokens import RequestSecrets, digest

ME = "me"


class SeatRequest(Struct, frozen=True):
    name: str | None = None
    bot: str | None = None
    open: bool = False
    entropy: str = ""
    player_id: str | None = None
    short_code: bool = False
    reference: str | None = None


class GameRequest(Struct, frozen=True):
    players: tuple[SeatRequest, ...]
    rules: Rules
    first_dealer: int | None = None
    deals: tuple[Deal, ...] = ()
    metadata: dict[str, str] = {}
    clock: Clock | None = None
    hints: bool | None = None
    private: bool = False
    rated: bool = False
    join_seconds: int | None = None
    practice: PracticeRequest | None = None
    player_rematch: bool | None = None


def create_game(
    tables: Tables, app: App, caller: Caller, request: GameRequest, key: str | None
) -> tuple[TableWithSecrets, list[Credential]]:
    first_moves: list[Move] = []
    backstory = None
    if request.practice:
        practice = practice_for(tables, caller, request.practice)
        request, first_moves = _as_practice(request, practice), practice.moves
        backstory = practice.backstory
    wanted = _with_caller_seated(request.players, caller)
    people = sum(not seat.bot for seat in wanted)
    has_own_deals = request.deals and request.deals not in lessons.DEALS
    if request.metadata:
        check_may_send_metadata(caller)
    if any(seat.reference for seat in wanted):
        caller.require_key_for("reference")
    if caller.is_only_a_player and people > 1 and has_own_deals:
        raise Refused("not_allowed", Message("deals_need_key"))
    if request.rated:
        _check_rated(app, request, wanted)
    check_names(app, caller, {f"players.{n}.name": seat.name for n, seat in enumerate(wanted)})
    ids = [seat.player_id for seat in wanted]
    own = ids.index(caller.player.id) if caller.player and caller.player.id in ids else None

    with request_secrets(tables.service.claims, caller, key, "create", request) as secrets:
        credentials = _credentials(tables, wanted, caller, secrets)
        if key and (caller.player or any(ids)):
            with suppress(GameNotFound):  # first, as limits and players may have changed since
                return replay(tables, secrets.id(), own), credentials
        seats = _seats(tables, app, caller, wanted, secrets)
        programs = [seat.automated for seat in seats]
        # Only the app can have automated players rated outside their queue and their tournaments.
        is_rated = bool(request.rated and (not any(programs) or (all(programs) and caller.key_app)))
        for player_id in filter(None, (seat.player_id for seat in seats if is_rated)):
            tables.players.check_may_be_rated(app, player_id)
        if caller.player:
            invited = [seat.player_id for seat in seats if seat.player_id and not seat.joined_at]
            tables.players.challenge(caller.player.id, invited, secrets.id())
        wait = request.join_seconds if not all(seat.joined_at for seat in seats) else None
        may_offer = allows_player_rematch(caller, request.player_rematch, request.metadata)
        try:
            table = open_table(
                tables,
                secrets.id(),
                request.rules,
                seats,
                first_dealer=request.first_dealer,
                deals=request.deals,
                first_moves=first_moves,
                may_be_repeated=key is not None,
                backstory=backstory,
                clock=request.clock,
                hints=people == 1 if request.hints is None else request.hints,
                metadata=request.metadata,
                owner=app.owner,
                private=request.private,
                rated=is_rated,
                chosen_by="app" if caller.key_app else "players",
                player_rematch=may_offer,
                call_off_at=tables.now() + wait * SECOND if wait else None,
            )
        except Conflict:  # the id is taken, so this request has been here before
            return replay(tables, secrets.id(), own), credentials
        return TableWithSecrets(table, own), credentials


def _as_practice(request: GameRequest, practice: Practice) -> GameRequest:
    person, bot = sorted(request.players, key=lambda seat: bool(seat.bot))
    return replace(
        request,
        players=(bot, person) if practice.seat else (person, bot),
        rules=replace(practice.source.game.rules, max_hands=1),
        first_dealer=practice.dealer,
        deals=(practice.deal,),
        private=request.private or practice.source.private,  # its record shows the same cards
    )


def check_may_send_metadata(caller: Caller) -> None:
    """A backend trusts the metadata that it reads in a result."""
    if caller.is_only_a_player:
        caller.require_key_for("metadata")


def check_rated_rules(app: App, rules: Rules, seats: int) -> None:
    if not app.settings.rule_book.has(rules, seats):
        raise invalid_field("rules", "rated_needs_a_preset")


def allows_player_rematch(caller: Caller, asked: bool | None, metadata: object) -> bool:
    """A rematch carries the metadata, which may stand for a stake that is already spent."""
    return not (caller.key_app and metadata) if asked is None else asked


def _with_caller_seated(wanted: Sequence[SeatRequest], caller: Caller) -> list[SeatRequest]:
    """Resolve `me`. A player who names no seat as theirs gets the first plain one."""
    seats, own_id = list(wanted), caller.player_id
    for number, seat in enumerate(seats):
        if seat.player_id == ME:
            if own_id is None:
                raise invalid_field(f"players.{number}.player_id", "player_token_required")
            seats[number] = replace(seat, player_id=own_id)
    ids = [seat.player_id for seat in seats if seat.player_id]
    if len(set(ids)) < len(ids):
        raise invalid_field("players", "player_seated_twice")
    if own_id and own_id not in ids:
        plain = [n for n, seat in enumerate(seats) if not (seat.bot or seat.open or seat.player_id)]
        if plain:
            seats[plain[0]] = replace(seats[plain[0]], player_id=own_id)
        elif not caller.key_app:
            raise invalid_field("players", "caller_needs_a_seat")
    if ids and caller.app is None:
        raise invalid_field("players", "naming_players_needs_a_caller")
    return seats


def _check_rated(app: App, request: GameRequest, wanted: Sequence[SeatRequest]) -> None:
    if not all(seat.player_id or seat.open for seat in wanted):
        raise invalid_field("players", "rated_needs_players")
    check_rated_rules(app, request.rules, len(wanted))
    if request.deals or request.hints:
        raise invalid_field("deals" if request.deals else "hints", "not_in_a_rated_game")


def _credentials(
    tables: Tables, wanted: Sequence[SeatRequest], caller: Caller, secrets: RequestSecrets
) -> list[Credential]:
    """A player's own token is their seat, and they get nothing for a seat that they challenge."""
    credentials = []
    for number, seat in enumerate(wanted):
        if seat.open:
            credentials.append(Credential(number, join_code=secrets.join_code(number)))
            if seat.short_code:
                credentials[-1].short_code = short_code_for(tables, secrets, secrets.id(), number)
        elif seat.player_id and seat.player_id == caller.player_id:
            credentials.append(Credential(number, token=caller.token))
        elif not seat.bot and (caller.key_app or not seat.player_id):
            credentials.append(Credential(number, token=secrets.token(number)))
    return credentials


def _seats(
    tables: Tables, app: App, caller: Caller, wanted: Sequence[SeatRequest], secrets: RequestSecrets
) -> list[Seat]:
    seats = []
    for number, asked in enumerate(wanted):
        seat = Seat(asked.name or default_name(number, asked.bot), asked.bot, TAKEN)
        if asked.open:
            seat = replace(seat, joined_at=None, join_code_hash=digest(secrets.join_code(number)))
        elif not asked.bot:
            seat = replace(seat, token_hash=digest(secrets.token(number)), entropy=asked.entropy)
        if asked.player_id:
            if (theirs := tables.players.seat_for(app, asked.player_id)) is None:
                raise invalid_field(f"players.{number}.player_id", "no_such_player")
            is_caller = asked.player_id == caller.player_id
            if is_caller or caller.key_app:
                name = caller.seat_name(asked.name) or theirs.name
                token_hash, entropy = None if is_caller else seat.token_hash, seat.entropy
                seat = replace(
                    theirs, name=name, joined_at=TAKEN, token_hash=token_hash, entropy=entropy
                )
            else:
                seat = theirs  # challenged, so not yet joined
        if caller.key_app and seat.token_hash:
            seat = replace(seat, issued_at=tables.now())
        seats.append(replace(seat, reference=asked.reference))
    return seats
