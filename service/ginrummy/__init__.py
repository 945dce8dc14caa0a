"""Gin Rummy as a Python library. These names are public; submodules are not."""

from importlib import import_module
from typing import TYPE_CHECKING

from ginrummy.bots import BOTS, Policy
from ginrummy.engine.cards import Card, parse_card
from ginrummy.engine.errors import IllegalMove, InvalidSetup
from ginrummy.engine.events import Event
from ginrummy.engine.moves import Move
from ginrummy.engine.view import View
from ginrummy.toolkit.library import Game, best_melds, env

if TYPE_CHECKING:
    from ginrummy.toolkit.client import (
        Backend,
        Change,
        Client,
        FolderStore,
        PolicyFailed,
        Refusal,
        Table,
        Unreachable,
    )
else:

    def __getattr__(name):
        """The client is loaded when it is asked for, since it is slow to import."""
        if name in __all__:
            return getattr(import_module("ginrummy.toolkit.client"), name)
        raise AttributeError(f"module 'ginrummy' has no attribute {name!r}")


__all__ = [
    "BOTS",
    "Backend",
    "Card",
    "Change",
    "Client",
    "Event",
    "FolderStore",
    "Game",
    "IllegalMove",
    "InvalidSetup",
    "Move",
    "Policy",
    "PolicyFailed",
    "Refusal",
    "Table",
    "Unreachable",
    "View",
    "best_melds",
    "env",
    "parse_card",
]
