"""Key names. The part in braces puts a game on the same cluster slot as its shard's sets."""

from typing import NamedTuple
from zlib import crc32

SHARDS = 64  # part of the stored format: changing it would hide every stored game


class GameKeys(NamedTuple):
    """A game's own keys, then its shard's schedules, in the order that commit.lua takes them."""

    game: str
    log: str
    receipts: str
    timers: str
    outbox: str
    bots: str

    @property
    def own(self) -> tuple[str, str, str]:
        return self.game, self.log, self.receipts


def prefix(name: str) -> str:
    return f"gin:{{{crc32(name.encode()) % SHARDS}}}:"


def of_game(game_id: str) -> GameKeys:
    shard = prefix(game_id)
    game = shard + game_id
    return GameKeys(
        game, game + ":log", game + ":receipts", shard + "timers", shard + "outbox", shard + "bots"
    )


def of_every_shard(name: str) -> list[str]:
    return [f"gin:{{{shard}}}:{name}" for shard in range(SHARDS)]


def channel(game_id: str) -> str:
    return "gin:" + game_id
