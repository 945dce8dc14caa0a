"""Many moves in one request."""

from typing import Annotated, Any

import msgspec

from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.http.replies import MoveResult, events_of, game_of
from ginrummy.features.tables.http.requests import BatchEntrySchema, parse_move
from ginrummy.features.tables.play.moves import (
    MoveRequest,
    Outcome,
    SentMove,
    make_moves,
    sent_move,
)
from ginrummy.features.tables.table import TableWithSecrets
from ginrummy.platform.greenlets import parallel_map
from ginrummy.platform.http.callers import PLAYER_TOKEN_PREFIX
from ginrummy.platform.http.gate import Gate
from ginrummy.platform.http.problems import Refused, as_refusal, problem_of
from ginrummy.platform.http.requests.bodies import load
from ginrummy.platform.http.requests.idempotency import checked_key

_ENTRY = BatchEntrySchema()
_Text = Annotated[str, msgspec.Meta(min_length=1, max_length=200)]


class _PlainEntry(msgspec.Struct, forbid_unknown_fields=True):
    game_id: _Text
    token: _Text
    move: Any
    idempotency_key: _Text | None = None


def make_batch(tables: Tables, gate: Gate, entries: list[Any], language: str) -> list[MoveResult]:
    """Each game's entries apply in order: first every game's first, then every game's second."""
    by_game: dict[object, list[int]] = {}
    for index, entry in enumerate(entries):
        game_id = entry.get("game_id") if isinstance(entry, dict) else None
        by_game.setdefault(game_id if isinstance(game_id, str) else index, []).append(index)
    results: list[Any] = [None] * len(entries)
    games = list(by_game.values())
    while games:
        outcomes = _make_at_once(tables, gate, [entries[indexes[0]] for indexes in games])
        for indexes, outcome in zip(games, outcomes, strict=True):
            results[indexes.pop(0)] = _result_of(outcome, language)
            while indexes and isinstance(outcome, Exception):
                results[indexes.pop()] = _result_of(Refused("earlier_move_refused"), language)
        games = [indexes for indexes in games if indexes]
    return results


def _make_at_once(tables: Tables, gate: Gate, entries: list[Any]) -> list[Outcome]:
    outcomes: dict[int, Outcome] = {}
    moves: dict[int, SentMove] = {}

    def read(place: int) -> None:
        try:
            game_id, token, request, key = _read_entry(entries[place])
            caller = gate.admit(token, None, "seat")
            key = checked_key(key, 1, "idempotency_key")
            moves[place] = sent_move(game_id, caller, request, key)
        except Exception as error:
            outcomes[place] = error

    of_players = []  # checking these tokens may wait for Redis, so only they get a greenlet
    for place, entry in enumerate(entries):
        if isinstance(entry, dict) and str(entry.get("token")).startswith(PLAYER_TOKEN_PREFIX):
            of_players.append(place)
        else:
            read(place)
    parallel_map(read, of_players)
    outcomes.update(zip(moves, make_moves(tables, list(moves.values())), strict=True))
    return [outcomes[place] for place in range(len(entries))]


def _result_of(outcome: Outcome, language: str) -> MoveResult:
    if isinstance(outcome, TableWithSecrets):
        return MoveResult(200, game_of(outcome), events_of(outcome), outcome.replayed)
    problem = problem_of(as_refusal(outcome), language)
    return MoveResult(problem.status, problem=problem)


def _read_entry(entry: Any) -> tuple[str, str | None, MoveRequest, str | None]:
    """marshmallow would cost more than the move does, so it reads only an unusual entry."""
    try:
        plain = msgspec.convert(entry, _PlainEntry)
        return plain.game_id, plain.token, parse_move(plain.move), plain.idempotency_key
    except (msgspec.ValidationError, Refused):
        loaded = load(_ENTRY, entry)
        return loaded["game_id"], loaded.get("token"), loaded["move"], loaded.get("idempotency_key")
