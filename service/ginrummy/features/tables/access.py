"""Which seat a caller has, and what a caller with none may do."""

from ginrummy.features.tables.table import Table
from ginrummy.messages import Message
from ginrummy.platform.http.callers import Caller
from ginrummy.platform.http.problems import Refused
from ginrummy.platform.times import as_text


def find_seat(table: Table, caller: Caller) -> int | None:
    if caller.player:
        for number, seat in enumerate(table.seats):
            if seat.player_id == caller.player.id:
                return number
    elif token_hash := caller.seat_token_hash:
        for number, seat in enumerate(table.seats):
            if seat.token_hash == token_hash:
                if caller.identities and (seat.player_id or seat.issued_at):
                    caller.identities.check_seat(table.owner, seat.player_id, seat.issued_at)
                return number
    return None


def seat_of(table: Table, caller: Caller) -> int:
    if (seat := find_seat(table, caller)) is not None:
        return seat
    if caller.player:
        raise Refused("not_seated")  # not a 401, which an app would take for being signed out
    cause = "not_this_seat" if caller.token else "not_a_bearer_token"
    raise Refused("invalid_token", Message(cause))


def viewer_of(table: Table, caller: Caller, now: int) -> int | None:
    """The caller's seat, or None if they may have the public view."""
    if caller.token is not None and caller.player is None:
        return seat_of(table, caller)
    if (seat := find_seat(table, caller)) is None:
        refuse_if_sealed(table, now)
        if table.private and not is_owner(table, caller):
            raise Refused("game_is_private")
    return seat


def refuse_if_sealed(table: Table, now: int) -> None:
    if table.sealed_until and table.is_sealed(now):
        until = as_text(table.sealed_until)
        raise Refused("game_is_sealed", Message("game_is_sealed", until=until))


def is_owner(table: Table, caller: Caller) -> bool:
    return caller.key_app is not None and caller.key_app.owns(table.owner)


def check_owner(table: Table, caller: Caller) -> None:
    if not is_owner(table, caller):
        raise Refused("invalid_api_key", Message("game_of_another_app"))
