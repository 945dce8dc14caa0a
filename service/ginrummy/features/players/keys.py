"""The Redis keys of a player. They are on one cluster slot."""

from functools import lru_cache
from typing import NamedTuple

from ginrummy.platform.redis.keys import prefix
from ginrummy.platform.tokens import digest


class PlayerKeys(NamedTuple):
    player: str
    tokens: str
    games: str  # a summary of each
    all: str  # this and the next three are lists of game ids, by their latest change
    waiting: str
    playing: str
    finished: str
    open: str  # this and the next two count against the limits, until their games expire
    offering: str
    invited: str
    undealt: str  # games that ended before a deal, by when they leave the lists
    opponents: str  # the latest people that the player has been dealt in with
    inbox: str
    from_strangers: str  # which notices in the inbox a stranger caused
    issued: str  # the tokens that the app's key was given, by when


@lru_cache(maxsize=4096)
def of_player(player_id: str) -> PlayerKeys:
    player = f"{prefix(player_id)}player:{player_id}"
    return PlayerKeys(player, *(f"{player}:{name}" for name in PlayerKeys._fields[1:]))


def challenges_key(player_id: str, other_id: str) -> str:
    return f"{prefix(player_id)}challenges:{digest(player_id + other_id)}"
