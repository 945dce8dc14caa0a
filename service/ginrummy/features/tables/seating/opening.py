"""Opening a table. Creation, quick match, rematch and tournaments all come through here."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from msgspec.json import encode
from msgspec.structs import replace

from ginrummy import bots
from ginrummy.engine.events import PlayerJoined
from ginrummy.engine.game import new_game
from ginrummy.engine.moves import Move
from ginrummy.engine.rules import Rules
from ginrummy.engine.state import Deal
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.errors import GameNotFound
from ginrummy.features.tables.play import lines
from ginrummy.features.tables.play.change import TableChange
from ginrummy.features.tables.play.committing import commit
from ginrummy.features.tables.table import Seat, Table, TableWithSecrets
from ginrummy.platform.redis.errors import Conflict, OverShare, retry_on_conflict
from ginrummy.platform.redis.memory import NoHeadroom

TAKEN = 1  # as a new seat's `joined_at`, it stands for the moment of opening
# In Redis, with its places in lists and results. Moves are counted as they are made.
BYTES_A_GAME, BYTES_FOR_BOTS_ALONE = 5 * 1024, 12 * 1024


def open_table(
    tables: Tables,
    game_id: str,
    rules: Rules,
    seats: Sequence[Seat],
    *,
    seed: str | None = None,
    first_dealer: int | None = None,
    deals: Sequence[Deal] = (),
    first_moves: Sequence[Move] = (),
    may_be_repeated: bool = False,
    needs_headroom: bool = True,
    **terms: Any,
) -> Table:
    """Store a new table, and deal if every seat is taken. `terms` are more fields of the table.

    Raise Conflict if the id is in use. With `may_be_repeated`, raise GameNotFound if it was
    lately in use, so that a repeated request cannot bring back a game that is gone.
    """
    bots.check_can_play([seat.bot for seat in seats])
    game = new_game(rules, len(seats), seed or secrets.token_hex(32), first_dealer, deals)
    now = tables.now()
    seated = tuple(replace(seat, joined_at=now) if seat.joined_at else seat for seat in seats)
    line = lines.current_line() if len(seats) > 2 else None
    change = TableChange(tables, Table(game_id, game, seated, now, line=line, **terms))
    if needs_headroom:
        _reserve_room(tables, change.before)
    if change.before.quick_match:  # there every seat is announced, the first one too
        change.facts += (PlayerJoined(n) for n, seat in enumerate(seats) if seat.joined_at)
    change.start_if_full(first_moves)
    return commit(change, may_be_repeated=may_be_repeated)[0]


def _reserve_room(tables: Tables, table: Table) -> None:
    """Metadata is copied into the game's result and webhooks."""
    metadata = [table.metadata, *(seat.metadata for seat in table.seats)]
    size = BYTES_A_GAME + 4 * len(encode(metadata)) + 2 * len(encode(table.game.deals))
    if table.line:
        size += BYTES_FOR_BOTS_ALONE
    try:
        tables.service.headroom.reserve(table.id, size)
    except (NoHeadroom, OverShare):
        with suppress(GameNotFound):
            tables.store.table(table.id)
            raise Conflict from None  # a repeat still gets the game that it made
        raise


@retry_on_conflict
def replay(
    tables: Tables, game_id: str, seat: int | None, *, anywhere: bool = False
) -> TableWithSecrets:
    """The answer to a request that has been here before."""
    table = tables.store.find(game_id) if anywhere else tables.store.table(game_id)
    tables.store.confirm(table)
    return TableWithSecrets(table, seat, replayed=True)
