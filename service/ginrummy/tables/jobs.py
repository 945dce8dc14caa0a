"""The compute workers' jobs: a master's turn, games of bots alone, packing a finished game."""

from contextlib import suppress

from ginrummy.store.errors import Conflict
from ginrummy.store.schedule import Due, Schedule
from ginrummy.store.streams import WorkStream
from ginrummy.tables.change import TableChange
from ginrummy.tables.committing import commit
from ginrummy.tables.context import Tables
from ginrummy.tables.errors import GameNotFound

FACTS_A_JOB = 60  # tens of milliseconds, and then other jobs get their turn


def play_bots(tables: Tables, game_id: str, revision: bytes) -> None:
    """Each commit that leaves a bot on turn makes a job, so one for an older revision is done."""
    with suppress(GameNotFound, Conflict):
        table = tables.store.table(game_id)
        if table.revision != revision.decode() or not table.bot_on_turn:
            return
        change = TableChange(tables, table)
        while (seat := change.game.turn) is not None and (level := change.seats[seat].bot):
            change.play_as(level, seat)
            if len(change.facts) >= FACTS_A_JOB:
                break
        commit(change)


def take_over_bot_game(tables: Tables, jobs: WorkStream, old: Schedule, due: Due) -> None:
    """The first release kept such games in a sorted set."""
    with suppress(GameNotFound):
        table = tables.store.table(due.member.decode())
        jobs.append(table.id, table.revision.encode())
    old.remove(due)


def pack_game(tables: Tables, unpacked: Schedule, due: Due) -> None:
    with suppress(GameNotFound):
        tables.store.pack(tables.store.table(due.member.decode()))
    unpacked.remove(due)
