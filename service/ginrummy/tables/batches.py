"""Many moves in one request."""

from typing import Any

from ginrummy.api.bodies import load
from ginrummy.api.callers import PLAYER_TOKEN_PREFIX, identify
from ginrummy.api.problems import Refused, as_refusal, problem_of
from ginrummy.api.repeats import checked_key
from ginrummy.api.service import Service
from ginrummy.store.together import together
from ginrummy.tables.context import Tables
from ginrummy.tables.moving import MoveRequest, SentMove, make_move, make_plain_moves, sent_move
from ginrummy.tables.replies import MoveResult, events_of, game_of
from ginrummy.tables.requests import BatchEntrySchema, plain_move
from ginrummy.tables.table import Unfiltered

_ENTRY = BatchEntrySchema()


def make_moves(service: Service, entries: list[Any], language: str) -> list[MoveResult]:
    """Each game's entries apply in order: first every game's first, then every game's second."""
    by_game: dict[object, list[int]] = {}
    for index, entry in enumerate(entries):
        game_id = entry.get("game_id") if isinstance(entry, dict) else None
        by_game.setdefault(game_id if isinstance(game_id, str) else index, []).append(index)
    results: list[Any] = [None] * len(entries)
    games = list(by_game.values())
    while games:
        outcomes = _make_at_once(service, [entries[indexes[0]] for indexes in games])
        for indexes, outcome in zip(games, outcomes, strict=True):
            results[indexes.pop(0)] = _result_of(outcome, language)
            while indexes and isinstance(outcome, Exception):
                results[indexes.pop()] = _result_of(Refused("earlier_move_refused"), language)
        games = [indexes for indexes in games if indexes]
    return results


def _make_at_once(service: Service, entries: list[Any]) -> list[Unfiltered | Exception]:
    """Work that waits for Redis gets a greenlet. One for every move would cost a quarter more."""
    tables, moves = service.get(Tables), dict[int, SentMove]()
    outcomes: list[Any] = [None] * len(entries)

    def read(place: int) -> None:
        try:
            game_id, token, request, key = _read_entry(entries[place])
            moves[place] = sent_move(game_id, identify(service, token), request, key)
        except Exception as error:
            outcomes[place] = error

    def make_alone(place: int) -> None:
        try:
            outcomes[place] = make_move(tables, moves[place])
        except Exception as error:
            outcomes[place] = error

    of_players = []
    for place, entry in enumerate(entries):
        token = entry.get("token") if isinstance(entry, dict) else None
        if isinstance(token, str) and token.startswith(PLAYER_TOKEN_PREFIX):
            of_players.append(place)
        else:
            read(place)
    together(read, of_players)
    for place, outcome in zip(moves, make_plain_moves(tables, list(moves.values())), strict=True):
        outcomes[place] = outcome
    together(make_alone, [place for place in moves if outcomes[place] is None])
    return outcomes


def _result_of(outcome: Unfiltered | Exception, language: str) -> MoveResult:
    if isinstance(outcome, Unfiltered):
        return MoveResult(200, game_of(outcome), events_of(outcome), outcome.replayed)
    problem = problem_of(as_refusal(outcome), language)
    return MoveResult(problem.status, problem=problem)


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
