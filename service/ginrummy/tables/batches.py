"""Many moves in one request."""

from typing import Any

from ginrummy.api.bodies import load
from ginrummy.api.callers import identify
from ginrummy.api.problems import Refused, as_refusal, problem_of
from ginrummy.api.repeats import checked_key
from ginrummy.api.service import Service
from ginrummy.store.together import together
from ginrummy.tables.context import Tables
from ginrummy.tables.moving import MoveRequest, make_move
from ginrummy.tables.replies import MoveResult, events_of, game_of
from ginrummy.tables.requests import BatchEntrySchema, plain_move

_ENTRY = BatchEntrySchema()


def make_moves(service: Service, entries: list[Any], language: str) -> list[MoveResult]:
    """Each game's entries apply in order, and the games share their trips to Redis."""
    tables = service.get(Tables)
    by_game: dict[object, list[int]] = {}
    for index, entry in enumerate(entries):
        game_id = entry.get("game_id") if isinstance(entry, dict) else None
        by_game.setdefault(game_id if isinstance(game_id, str) else index, []).append(index)
    results: list[Any] = [None] * len(entries)

    def play_game(indexes: list[int]) -> None:
        refused = False
        for index in indexes:
            try:
                if refused:
                    raise Refused("earlier_move_refused")
                game_id, token, request, key = _read_entry(entries[index])
                state = make_move(tables, game_id, identify(service, token), request, key)
                results[index] = MoveResult(200, game_of(state), events_of(state), state.replayed)
            except Exception as error:
                problem, refused = problem_of(as_refusal(error), language), True
                results[index] = MoveResult(problem.status, problem=problem)

    together(play_game, by_game.values())
    return results


def _read_entry(entry: Any) -> tuple[str, str, MoveRequest, str | None]:
    """A plain entry skips marshmallow, which would cost more than its move does."""
    if type(entry) is dict:
        game_id, token, key = entry.get("game_id"), entry.get("token"), entry.get("idempotency_key")
        is_plain = len(entry) == (3 if key is None else 4) and (key is None or type(key) is str)
        has_proof = type(game_id) is str and type(token) is str and game_id and token
        if is_plain and has_proof and (request := plain_move(entry.get("move"))):
            return str(game_id), str(token), request, checked_key(key or None, 1, "idempotency_key")
    loaded = load(_ENTRY, entry)
    if "token" not in loaded:
        raise Refused("token_required")
    key = checked_key(loaded.get("idempotency_key"), 1, "idempotency_key")
    return loaded["game_id"], loaded["token"], loaded["move"], key
