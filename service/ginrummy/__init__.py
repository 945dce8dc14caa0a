"""Gin Rummy as a Python library. These names are public; submodules are not."""

from ginrummy.bots import LEVELS as BOTS
from ginrummy.bots import Policy
from ginrummy.engine.cards import Card, parse_card
from ginrummy.engine.errors import IllegalMove, InvalidSetup
from ginrummy.engine.events import Event
from ginrummy.engine.moves import Move
from ginrummy.engine.view import View
from ginrummy.library import Game, best_melds, env

__all__ = [
    "BOTS",
    "Card",
    "Event",
    "Game",
    "IllegalMove",
    "InvalidSetup",
    "Move",
    "Policy",
    "View",
    "best_melds",
    "env",
    "parse_card",
]
