"""Events, as one union with a discriminator, and the webhooks."""

from typing import get_args

from marshmallow import Schema

from ginrummy.engine.state import EndReason
from ginrummy.schemas.game import HandResultSchema
from ginrummy.schemas.shapes import Field, cards, many, number, one, ref, strings, text, time, word


def _pascal(kind: str) -> str:
    return kind.title().replace("_", "")


def _ending() -> dict[str, Field]:
    return {"winner": number(null=True), "reason": word(get_args(EndReason))}


_SEAT_ONLY = (
    *("passed", "player_joined", "player_left"),
    *("player_resigned", "player_eliminated", "timed_out"),
)
_EVENT_FIELDS: dict[str, dict[str, Field]] = {
    "hand_dealt": {
        "hand_number": number(),
        "dealer": number(),
        "upcard": ref("Card"),
        "cards": cards("The viewer's own.", optional=True),
    },
    "drew_stock": {"seat": number(), "card": ref("Card", "For that seat only.", optional=True)},
    "drew_discard": {"seat": number(), "card": ref("Card")},
    "discarded": {"seat": number(), "card": ref("Card")},
    "knocked": {"seat": number(), "card": ref("Card", "Null for big gin.", null=True)},
    "stock_reshuffled": {"stock_count": number()},
    "hand_ended": {"result": one(HandResultSchema)},
    "game_ended": _ending(),
    **{kind: {"seat": number()} for kind in _SEAT_ONLY},
}
EVENTS = {
    kind: Schema.from_dict(
        {"id": number("1, 2, 3… without gaps."), "type": word([kind]), "at": time(), **own},
        name=f"{_pascal(kind)}Event",
    )
    for kind, own in _EVENT_FIELDS.items()
}

_WEBHOOK_FIELDS: dict[str, dict[str, Field]] = {
    "turn_started": {"seat": number(), "hand_number": number(), "turn_deadline": time(null=True)},
    "hand_ended": {"result": one(HandResultSchema)},
    "game_ended": {**_ending(), "totals": many(number())},
}


def _webhook(kind: str, own: dict[str, Field]) -> type[Schema]:
    about = {"game_id": text(), "version": number("Orders a game's news."), "metadata": strings()}
    data = Schema.from_dict(about | own, name=f"{_pascal(kind)}Data")
    return Schema.from_dict(
        {"type": word([kind]), "timestamp": time(), "data": one(data)},
        name=f"{_pascal(kind)}Webhook",
    )


WEBHOOKS = {kind: _webhook(kind, own) for kind, own in _WEBHOOK_FIELDS.items()}
