"""The Redis keys of a game. docs/internals/storage.md describes what they hold."""

from functools import lru_cache
from typing import NamedTuple

from ginrummy.features.tables.errors import GameNotFound
from ginrummy.platform.redis.keys import prefix
from ginrummy.platform.tokens import ID

DELETED_GAMES = "deleted-games"  # those that a player's list would look for in the archive
# The queues that a commit can add to.
TIMERS, UNPACKED, ARCHIVING = "timers", "unpacked", "archiving"
BOT_JOBS, MASTER_JOBS, HINT_JOBS = "jobs:bots", "jobs:master", "jobs:hints"
NEWS, TURN_NEWS = "news", "turns:news"
TURNS = "turns"  # games of players in which a turn has begun; several turns make one job
GAME = f"({ID.pattern})"  # a game's own key, after its shard


class GameKeys(NamedTuple):
    game: str
    log: str
    receipts: str
    shard: str

    @property
    def own(self) -> tuple[str, str, str]:
        return self.game, self.log, self.receipts

    @property
    def deleted(self) -> str:
        """A mark that lasts until the game's file has left the archive."""
        return self.game + ":deleted"

    @property
    def hint(self) -> str:
        """Also the channel that says when it is ready."""
        return self.game + ":hint"

    def presence(self, seat: int) -> tuple[str, str]:
        return f"{self.game}:present:{seat}", f"{self.game}:watching:{seat}"


@lru_cache(maxsize=4096)
def of_game(game_id: str) -> GameKeys:
    # An id from a URL must never be able to spell another key.
    if not ID.fullmatch(game_id):
        raise GameNotFound
    shard = prefix(game_id)
    game = shard + game_id
    return GameKeys(game, game + ":log", game + ":receipts", shard)


def channel(game_id: str, *, is_cluster: bool) -> str:
    return of_game(game_id).game if is_cluster else "gin:" + game_id
