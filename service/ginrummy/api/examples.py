"""The OpenAPI document's reply examples, taken from a real game so that they stay true."""

from typing import Any

import msgspec
from msgspec.structs import replace

from ginrummy import bots
from ginrummy.api.outgoing import encode, events_of, game_of
from ginrummy.engine import game as engine
from ginrummy.engine.analysis import analyse
from ginrummy.engine.events import Fact
from ginrummy.engine.moves import RESIGN
from ginrummy.engine.rules import PRESETS, make_rules
from ginrummy.engine.state import Game
from ginrummy.engine.view import view_for
from ginrummy.play.credentials import Mint
from ginrummy.play.seen import Seen
from ginrummy.records.record import RecordedPlayer, make_record
from ginrummy.store.games import Logged
from ginrummy.store.table import Player, Table

_NOON = 1_767_268_800_000
_NAMES = ("North", "South")


def reply_examples() -> dict[str, Any]:
    """By schema name."""
    mint, rules = Mint(b"example"), make_rules()
    game, log = engine.start(engine.new_game(rules, 2, "0" * 63 + "1", first_dealer=1), ",")
    players = tuple(Player(name, joined_at=_NOON) for name in _NAMES)
    table = Table(mint.game_id(), game, players, _NOON, version=1, expires_at=_NOON + 2_592_000_000)

    def seen(game: Game, facts: list[Fact], seat: int | None) -> Seen:
        logged = [Logged(id, fact, _NOON) for id, fact in enumerate(facts, 1)]
        return Seen(
            replace(table, game=game, version=len(facts), last_event_id=len(facts)), seat, logged
        )

    public, dealt = game_of(seen(game, log, None)), game_of(seen(game, log, 0))
    game, facts = engine.apply(game, 0, view_for(game, 0).legal_moves[0])
    log += facts
    moved, view = seen(game, log, 0), view_for(game, 0)
    game, facts = engine.apply(game, 1, RESIGN)
    record = make_record(table.id, game, [RecordedPlayer(name) for name in _NAMES], log + facts)

    classic = {"name": "classic", "description": PRESETS["classic"].description}
    examples = {
        "Game": dealt,
        "Created": {
            "game": public,
            "credentials": [{"seat": seat, "token": mint.token(seat)} for seat in (0, 1)],
        },
        "Seated": {"game": dealt, "seat": 0, "token": mint.token()},
        "Rematch": {"game": dealt},
        "MoveReply": {"game": game_of(moved), "events": events_of(moved)[1:]},
        "EventPage": {"events": events_of(moved), "last_event_id": len(log)},
        "Scores": record.scores,
        "Record": record,
        "Hint": bots.hint(view, []),
        "Analysis": analyse(view.you.cards if view.you else (), rules),
        "PresetList": {"presets": [{**classic, "seats": [2], "options": rules}]},
        "Health": {"status": "ok"},
    }
    return msgspec.json.decode(encode(examples), type=dict[str, Any])
