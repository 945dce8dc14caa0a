"""Reading a game: its view, events, scores, hint and record."""

from ginrummy import bots
from ginrummy.engine import game as engine
from ginrummy.engine.errors import IllegalMove
from ginrummy.engine.scoring import Scores, scores
from ginrummy.play.context import Context, until_settled
from ginrummy.play.credentials import digest, seat_of, viewer_of
from ginrummy.play.draft import Draft
from ginrummy.play.quick_match import note_presence
from ginrummy.play.refusal import Refused, invalid_request
from ginrummy.play.seen import Seen
from ginrummy.records.record import Record, RecordedPlayer, make_record


def read_game(
    context: Context, game_id: str, token: str | None, after: int = 0, limit: int = 0
) -> Seen:
    """The table, and up to `limit` events after the one numbered `after`."""

    def attempt() -> Seen:
        table, _, log = context.games.read(game_id, after=after, limit=limit)
        context.games.confirm(table)
        return Seen(table, viewer_of(table, token), log)

    seen = until_settled(attempt)
    table = seen.table
    if after > table.last_event_id:
        reason = f"{after} is beyond the log, whose last event is {table.last_event_id}."
        raise invalid_request({"after": [reason]})
    note_presence(context, table, seen.seat)
    return seen


def read_scores(context: Context, game_id: str, token: str | None) -> Scores:
    def attempt() -> Scores:
        table, results = context.games.read_results(game_id)
        context.games.confirm(table)
        note_presence(context, table, viewer_of(table, token))
        return scores(table.game, results)

    return until_settled(attempt)


def read_hint(context: Context, game_id: str, token: str) -> bots.Hint:
    def attempt() -> bots.Hint:
        table = read_game(context, game_id, token).table
        seat = seat_of(table, digest(token))
        if not table.hints:
            raise Refused("hints_disabled", 'Hints need a game created with "hints": true.')
        engine.check_open(table.game)
        if table.game.turn != seat:
            raise IllegalMove("not_your_turn", "Hints are for the seat whose turn it is.")
        return bots.hint(*Draft(context, table).sight(seat))

    return until_settled(attempt)


def read_record(context: Context, game_id: str, token: str | None) -> Record:
    table = read_game(context, game_id, token).table
    if table.game.ending is None:
        raise Refused("game_not_finished", "The record holds the seed, so it waits for the end.")
    log = context.games.read(game_id, limit=table.last_event_id).log
    players = [RecordedPlayer(player.name, player.bot) for player in table.players]
    return make_record(table.id, table.game, players, [logged.fact for logged in log])
