"""What a player can do."""

from typing import Literal, get_args

from msgspec import Struct

from ginrummy.engine.cards import DECK, Card
from ginrummy.engine.errors import Malformed
from ginrummy.engine.melds import Melds
from ginrummy.engine.omitted import Omitted
from ginrummy.messages import Message

MoveType = Literal["draw_stock", "draw_discard", "pass", "discard", "knock", "big_gin", "resign"]
MOVE_TYPES: tuple[MoveType, ...] = get_args(MoveType)


class Move(Struct, frozen=True, omit_defaults=True):
    """One move. `discard` and `knock` name a card; `knock` may also declare melds."""

    type: MoveType
    card: Omitted[Card] = None
    melds: Omitted[Melds] = None

    def __post_init__(self) -> None:
        if self.type not in MOVE_TYPES:
            raise Malformed("type", Message("unknown_move_type", choices=MOVE_TYPES))
        if (self.type in ("discard", "knock")) != (self.card is not None):
            fault = "move_takes_no_card" if self.card else "move_needs_card"
            raise Malformed("card", Message(fault, type=self.type))
        if self.melds is not None and self.type != "knock":
            raise Malformed("melds", Message("move_takes_no_melds", type=self.type))

    def __str__(self) -> str:
        return f"{self.type} {self.card}" if self.card else self.type


DRAW_STOCK = Move("draw_stock")
DRAW_DISCARD = Move("draw_discard")
PASS = Move("pass")
BIG_GIN = Move("big_gin")
RESIGN = Move("resign")
DISCARD = {card: Move("discard", card) for card in DECK}
KNOCK = {card: Move("knock", card) for card in DECK}
