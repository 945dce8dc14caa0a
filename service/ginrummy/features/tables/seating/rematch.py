"""Offering and accepting a rematch."""

from collections.abc import Callable
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from ginrummy.features.tables.access import is_owner, seat_of
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.errors import GameNotFound
from ginrummy.features.tables.play import attendance
from ginrummy.features.tables.play.change import TableChange
from ginrummy.features.tables.play.committing import commit
from ginrummy.features.tables.seating.joining import sit_down
from ginrummy.features.tables.seating.offers import offer_of, with_current_offer
from ginrummy.features.tables.seating.opening import TAKEN, open_table, replay
from ginrummy.features.tables.table import Seat, Table, TableWithSecrets
from ginrummy.messages import Message
from ginrummy.platform.http.callers import Caller
from ginrummy.platform.http.problems import Refused
from ginrummy.platform.redis.errors import Conflict, retry_on_conflict
from ginrummy.platform.times import SECOND
from ginrummy.platform.tokens import digest, new_id


class RematchRequest(Struct, frozen=True):
    entropy: str = ""
    expires_in: int | None = None


@retry_on_conflict
def ask_for_rematch(
    tables: Tables,
    caller: Caller,
    game_id: str,
    request: RematchRequest,
    key: str | None,
    check_may_offer: Callable[[], object],
) -> TableWithSecrets:
    """Accept the offer that stands, or make one. `check_may_offer` raises if the caller may not."""
    table = tables.store.find(game_id)
    number = seat_of(table, caller)
    request_hash = key and digest(f"{number}:{key}")
    table = with_current_offer(tables, table)
    offer = table.offer
    if offer and key and offer.request_hash == request_hash and offer.status != "offered":
        return replay(tables, offer.id, number, anywhere=True)
    rematch = None
    if offer and offer.status in ("offered", "started"):
        with suppress(GameNotFound):
            rematch = tables.store.find(offer.id)
    if rematch is None:
        check_may_offer()
        if not (table.player_rematch or is_owner(table, caller)):
            raise Refused("not_allowed", Message("rematch_needs_key"))
        rematch = _offer(tables, caller, table, request, request_hash)
    if (seat := rematch.seats[number]).joined_at:
        return replay(tables, rematch.id, seat_of(rematch, caller), anywhere=True)
    seat_of(rematch, caller)  # the app may have replaced a token in either game
    if attendance.lapse_if_maker_has_gone(tables, rematch):
        raise Conflict  # so this request becomes a new offer
    return sit_down(tables, rematch, number, replace(seat, entropy=request.entropy))


def _offer(
    tables: Tables, caller: Caller, table: Table, request: RematchRequest, request_hash: str | None
) -> Table:
    """The new game is stored before it is named, and nobody sits in it until it has been."""
    _check_can_be_played_again(table)
    if own_id := table.seats[seat_of(table, caller)].player_id:
        tables.players.check_may_meet(own_id, table.seats)
    app = tables.service.apps.by_id(table.owner)
    # The app may have changed or removed its rule set since, and a board has only one.
    rules = table.game.rules
    is_rated = table.rated and (not app or app.settings.rule_book.has(rules, len(table.seats)))
    if is_rated and app:
        for player_id in filter(None, (seat.player_id for seat in table.seats)):
            tables.players.check_may_be_rated(app, player_id)
    rematch_id = new_id()
    if caller.player:
        invited = [s.player_id for s in table.seats if s.player_id and s.player_id != own_id]
        tables.players.challenge(caller.player.id, invited, rematch_id, is_rematch=True)
    seats = [
        Seat(
            seat.name,
            seat.bot,
            TAKEN if seat.bot else None,
            seat.token_hash,
            player_id=seat.player_id,
            avatar=seat.avatar,
            automated=seat.automated,
            metadata=seat.metadata,
            issued_at=seat.issued_at,
        )
        for seat in table.seats
    ]
    rematch = open_table(
        tables,
        rematch_id,
        rules,
        seats,
        clock=replace(table.clock, when_opened=True) if table.clock else None,
        hints=table.hints,
        metadata=table.metadata,
        owner=table.owner,
        private=table.private,
        rated=is_rated,
        by_app=is_owner(table, caller),
        player_rematch=table.player_rematch,
        rematch_of=table.id,
        chosen_by="players",
        call_off_at=tables.now() + request.expires_in * SECOND if request.expires_in else None,
    )
    try:
        offer = offer_of(rematch, request_hash)
        commit(TableChange(tables, table), rematch_id=rematch.id, offer=offer)
    except Conflict:
        tables.store.delete(rematch)
        raise
    return rematch


def _check_can_be_played_again(table: Table) -> None:
    if table.game.ending is None:
        raise Refused("game_not_finished", Message("rematch_too_early"))
    if table.game.hand is None:
        raise Refused("game_not_started", Message("rematch_never_dealt"))
    if table.tournament_id:
        raise Refused("not_allowed", Message("rematch_in_tournament"))
    if not all(seat.bot or seat.token_hash or seat.player_id for seat in table.seats):
        raise Refused("not_allowed", Message("rematch_player_erased"))
