"""The compute workers' jobs: a master's turn, and games of bots alone."""

from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.play import lines
from ginrummy.features.tables.play.change import TableChange
from ginrummy.features.tables.play.committing import commit
from ginrummy.features.tables.table import Table

FACTS_A_JOB = 60  # tens of milliseconds, and then other jobs get their turn
MOST_FACTS_ALONE = 1500  # and then a game that every person has left is abandoned


def play_bots(tables: Tables, table: Table) -> None:
    """Each commit that leaves a bot on turn makes the job again."""
    if not table.bot_on_turn:
        return
    if table.has_only_bots_left and not lines.is_at_the_front(tables, table):
        return
    change = TableChange(tables, table)
    while (seat := change.game.turn) is not None and (level := change.seats[seat].bot):
        change.play_as(level, seat)
        if len(change.facts) >= FACTS_A_JOB:
            break
    alone_from = table.bots_alone_from
    if table.has_only_bots_left:
        alone_from = alone_from or table.last_event_id
        if change.game.ending is None and table.last_event_id - alone_from > MOST_FACTS_ALONE:
            change.call_off()
    commit(change, bots_alone_from=alone_from)
    if table.line and change.game.ending:
        lines.leave(tables, table.line, table.id)
