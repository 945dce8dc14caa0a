"""What an app's backend, or another feature, can do to a game."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from ginrummy.features.tables.access import check_owner, refuse_if_sealed
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.errors import GameNotFound
from ginrummy.features.tables.play.change import TableChange
from ginrummy.features.tables.play.committing import commit, notify_before_reply
from ginrummy.features.tables.play.moves import resign_or_leave
from ginrummy.features.tables.play.news import end_of, news_of
from ginrummy.features.tables.table import Seat, Table, TableWithSecrets, erased_seat
from ginrummy.platform.http.callers import Caller
from ginrummy.platform.http.problems import Refused, invalid_field
from ginrummy.platform.redis.errors import retry_on_conflict
from ginrummy.platform.tokens import digest


@retry_on_conflict
def delete_game(tables: Tables, caller: Caller, game_id: str) -> None:
    table = tables.store.find(game_id)
    check_owner(table, caller)
    if table.game.ending:
        return tables.store.delete(table)
    news = replace(
        news_of(table, table, (), tables.now(), new_turn=False),
        version=table.version + 1,
        status="finished",
        turn=None,
        end=end_of(table, "deleted", None),
    )
    tables.store.delete(table, news)
    return notify_before_reply(tables, news)


@retry_on_conflict
def abort_game(tables: Tables, game_id: str, caller: Caller | None = None) -> TableWithSecrets:
    """End a game with no winner. Without a caller, it is the service's own doing."""
    table = tables.store.find(game_id)
    if caller:
        check_owner(table, caller)
        refuse_if_sealed(table, tables.now())
    if table.game.ending:
        if table.game.ending.reason != "aborted":
            raise Refused("game_finished")
        tables.store.confirm(table)
        return TableWithSecrets(table, None, replayed=True)
    return TableWithSecrets(commit(TableChange(tables, table).call_off("aborted"))[0], None)


@retry_on_conflict
def replace_token(tables: Tables, caller: Caller, game_id: str, number: int, token: str) -> None:
    table = tables.store.find(game_id)
    check_owner(table, caller)
    refuse_if_sealed(table, tables.now())
    seat = table.seats[number] if number < len(table.seats) else None
    if seat is None or not (seat.token_hash or seat.player_id):
        raise invalid_field("seat", "seat_has_no_person")
    if seat.token_hash == digest(token):
        return tables.store.confirm(table)
    change = TableChange(tables, table)
    change.edit_seat(number, token_hash=digest(token), issued_at=change.now)
    commit(change)
    return None


@retry_on_conflict
def resign_player(tables: Tables, game_id: str, player_id: str) -> None:
    """Do nothing if the player is already out, or the game is over or gone."""
    with suppress(GameNotFound):
        table = tables.store.table(game_id)
        for number in () if table.game.ending else table.game.active_seats:
            if table.seats[number].player_id == player_id:
                change = TableChange(tables, table)
                resign_or_leave(change, number)
                commit(change, even_if_full=True)


@retry_on_conflict
def part_players(tables: Tables, game_id: str, player_id: str, other_id: str) -> None:
    """The first leaves a game that is still an offer between the two, or a quick match."""
    with suppress(GameNotFound):
        table = tables.store.table(game_id)
        seats = {seat.player_id: number for number, seat in enumerate(table.seats)}
        if table.game.status == "waiting" and {player_id, other_id} <= seats.keys():
            have_joined = all(table.seats[seats[id]].joined_at for id in (player_id, other_id))
            if table.quick_match or not have_joined:
                change = TableChange(tables, table)
                resign_or_leave(change, seats[player_id])
                commit(change)


@retry_on_conflict
def erase_player(tables: Tables, game_id: str, player_id: str) -> None:
    """The player resigns, and then their seat loses all that says whose it was."""
    resign_player(tables, game_id, player_id)
    with suppress(GameNotFound):
        table = tables.store.table(game_id)
        if all(seat.player_id != player_id for seat in table.seats):
            tables.store.confirm(table)  # an earlier try may not have reached the replicas
        for number, seat in enumerate(table.seats):
            if seat.player_id == player_id:
                change = TableChange(tables, table)
                change.set_seat(number, erased_seat(number, seat))
                commit(change, even_if_full=True)


def show_rating_changes(tables: Tables, game_id: str, changes: Mapping[str, float]) -> None:
    def changed(seat: Seat) -> Seat:
        return replace(seat, rating_change=changes.get(seat.player_id or "", seat.rating_change))

    _change_seats(tables, partial(tables.store.find, game_id), changed)


def rename_player(tables: Tables, game_id: str, player_id: str, name: str) -> None:
    """An archived game looks the name up."""

    def changed(seat: Seat) -> Seat:
        return replace(seat, name=name) if seat.player_id == player_id else seat

    _change_seats(tables, partial(tables.store.table, game_id), changed)


@retry_on_conflict
def _change_seats(
    tables: Tables, read: Callable[[], Table], changed: Callable[[Seat], Seat]
) -> None:
    with suppress(GameNotFound):
        change = TableChange(tables, table := read())
        change.seats = tuple(map(changed, table.seats))
        if change.seats != table.seats:
            commit(change, spoils_no_move=True)
