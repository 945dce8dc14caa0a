"""A game as staff may see it."""

from ginrummy.engine.scoring import scores
from ginrummy.features.admin.replies import GameFile
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.errors import GameNotFound
from ginrummy.features.tables.http.replies import game_of
from ginrummy.features.tables.table import Table, TableWithSecrets
from ginrummy.platform.apps import App
from ginrummy.platform.redis.errors import retry_on_conflict
from ginrummy.platform.times import moment, moment_or_none


def game_of_app(tables: Tables, app: App, game_id: str) -> Table:
    table = tables.store.find(game_id)
    if not app.owns(table.owner):
        raise GameNotFound
    return table


@retry_on_conflict
def file_of_game(tables: Tables, app: App, game_id: str) -> GameFile:
    table = game_of_app(tables, app, game_id)
    view, is_sealed = game_of(TableWithSecrets(table, None)), table.is_sealed(tables.now())
    return GameFile(
        id=view.id,
        status=view.status,
        created_at=moment(table.created_at),
        rules=view.rules,
        clock=view.clock,
        players=view.players,
        hand_number=view.hand_number,
        winner=view.winner,
        end_reason=view.end_reason,
        rated=view.rated,
        private=view.private,
        voided=view.voided,
        tournament_id=view.tournament_id,
        sealed_until=moment_or_none(table.sealed_until if is_sealed else None),
        scores=None if is_sealed else scores(table.game, tables.store.hand_results(table)),
    )
