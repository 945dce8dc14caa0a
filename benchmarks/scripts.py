"""Whole legal games, worked out in advance so that a load generator can replay them."""

import json
import uuid
from functools import cache
from typing import Any, NamedTuple

import msgspec

from ginrummy.bots.medium import medium
from ginrummy.engine import game as engine
from ginrummy.engine.rules import make_rules
from ginrummy.engine.state import Deal
from ginrummy.engine.view import view_for


class Step(NamedTuple):
    hand_number: int
    seat: int
    move: dict[str, Any]


class Script(NamedTuple):
    request: dict[str, Any]
    steps: list[Step]


@cache
def script(number: int, target_score: int = 100, deals: tuple[Deal, ...] = ()) -> Script:
    """A classic game between medium bots, with its deals written out as preset deals."""
    rules = make_rules(target_score=target_score)
    game, _ = engine.start(engine.new_game(rules, 2, f"bench-{number}", 1, deals), ",")
    dealt: list[Deal] = []
    steps: list[Step] = []
    while (hand := game.hand) and game.turn is not None and hand.number <= 50:
        if hand.number > len(dealt):
            dealt.append(Deal(hand.cards, hand.discards[0], hand.stock))
        move = medium(view_for(game, hand.turn), [])
        body = {**msgspec.to_builtins(move), "expected_version": len(steps) + 1}
        steps.append(Step(hand.number, hand.turn, body))
        game, _ = engine.apply(game, hand.turn, move)
    request = {"first_dealer": 1, "rules": {"target_score": target_score}, "deals": dealt}
    return Script(msgspec.to_builtins(request), steps)


def post_request(path: str, body: object, token: str = "") -> bytes:
    text, login = json.dumps(body), f"Authorization: Bearer {token}\r\n" * bool(token)
    head = f"POST {path} HTTP/1.1\r\nHost: bench\r\n{login}Content-Length: {len(text)}\r\n\r\n"
    return (head + text).encode()


def batch_request(moves: list[tuple[str, str, dict[str, Any]]]) -> bytes:
    entries = [
        {"game_id": game_id, "token": token, "move": move, "idempotency_key": str(uuid.uuid4())}
        for game_id, token, move in moves
    ]
    return post_request("/v1/moves", {"moves": entries})


def read_request(path: str, token: str | None = None) -> bytes:
    login = f"Authorization: Bearer {token}\r\n" if token else ""
    return f"GET {path} HTTP/1.1\r\nHost: bench\r\n{login}\r\n".encode()


def move_request(game_id: str, token: str, move: dict[str, Any], head: str = "") -> bytes:
    """As a careful client sends it: with a token, an expected version and an idempotency key."""
    body = json.dumps(move)
    return (
        f"POST /v1/games/{game_id}/moves HTTP/1.1\r\nHost: bench\r\n{head}"
        f"Authorization: Bearer {token}\r\nIdempotency-Key: {uuid.uuid4()}\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}"
    ).encode()
