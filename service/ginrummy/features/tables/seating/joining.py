"""Taking a seat that waits: by its join code, or as the player who was challenged."""

from msgspec import Struct
from msgspec.structs import replace

from ginrummy.features.tables.access import find_seat, seat_of
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.play import attendance
from ginrummy.features.tables.play.change import TableChange
from ginrummy.features.tables.play.committing import commit
from ginrummy.features.tables.seating.opening import replay
from ginrummy.features.tables.table import Seat, Table, TableWithSecrets
from ginrummy.messages import Message
from ginrummy.platform.http.callers import Caller, Identity
from ginrummy.platform.http.problems import Refused, invalid_field
from ginrummy.platform.http.requests.idempotency import request_secrets
from ginrummy.platform.http.requests.names import check_names
from ginrummy.platform.redis.errors import retry_on_conflict
from ginrummy.platform.tokens import digest


class JoinRequest(Struct, frozen=True):
    join_code: str | None = None
    name: str | None = None
    entropy: str = ""


def join_game(
    tables: Tables,
    caller: Caller,
    game_id: str,
    request: JoinRequest,
    key: str | None,
    number: int | None = None,
) -> tuple[TableWithSecrets, str]:
    """Return the seat's state and its token. A player's token is the one they already have.

    `number` is the seat that a short code has named.
    """
    if number is None and request.join_code is None and caller.player is None:
        raise invalid_field("join_code", "field_required")
    table = tables.store.find(game_id)
    if number is None:
        code = request.join_code
        number = _seat_of_code(table, code) if code else seat_of(table, caller)
    check_names(tables.service.apps.by_id(table.owner), caller, {"name": request.name})
    if table.rated and caller.player is None:
        raise Refused("token_required", Message("player_token_required"))
    is_automated = caller.player and caller.player.is_automated
    if table.rated and is_automated and not table.seats[number].automated:
        raise Refused("not_allowed", Message("rated_game_of_people"))
    if caller.player and not caller.player.app.owns(table.owner):
        raise Refused("not_allowed", Message("game_of_another_app"))

    with request_secrets(tables.service.claims, caller, key, "join", game_id, request) as secrets:
        token = caller.token if caller.player and caller.token else secrets.token()
        holder = replace(caller, token=token)

        def attempt() -> TableWithSecrets:
            table = tables.store.find(game_id)
            seat, held = table.seats[number], find_seat(table, holder)
            if held == number and seat.joined_at:
                return replay(tables, game_id, number, anywhere=True)
            if seat.joined_at:
                raise Refused("seat_taken")
            if held not in (None, number):
                raise Refused("seat_taken", Message("seated_already", seat=held or 0))
            seat = replace(seat, name=request.name or seat.name, entropy=request.entropy)
            if player := caller.player:
                seat = taken_by(tables, player, seat, caller.seat_name(request.name))
                if table.rated:
                    tables.players.check_may_be_rated(player.app, player.id)
                return sit_down(tables, table, number, seat)
            return sit_down(tables, table, number, replace(seat, token_hash=digest(token)))

        return retry_on_conflict(attempt)(), token


def taken_by(tables: Tables, player: Identity, seat: Seat, name: str | None) -> Seat:
    """An open seat with this player in it. Raise Refused if they have too many games."""
    tables.players.check_room(player.id)
    own = tables.players.own_seat(player) or seat
    return replace(
        seat,
        name=name or own.name,
        player_id=player.id,
        avatar=own.avatar,
        automated=player.is_automated,
    )


def sit_down(tables: Tables, table: Table, number: int, seat: Seat) -> TableWithSecrets:
    change = TableChange(tables, table)
    is_over = table.game.ending or (table.call_off_at and table.call_off_at <= change.now)
    if is_over or attendance.lapse_if_maker_has_gone(tables, table):
        raise Refused("game_finished", Message("game_called_off"))
    if seat.player_id:
        tables.players.check_may_meet(seat.player_id, table.seats)
    if table.takes_attendance and sum(not each.joined_at for each in table.seats) == 1:
        seat = replace(seat, attendance="opened")  # the reply shows them the deal
    change.sit_down(number, seat)
    return TableWithSecrets(commit(change)[0], number)


def _seat_of_code(table: Table, code: str) -> int:
    codes = [seat.join_code_hash for seat in table.seats]
    if (code_hash := digest(code.strip().lower())) not in codes:
        raise Refused("invalid_join_code")
    return codes.index(code_hash)
