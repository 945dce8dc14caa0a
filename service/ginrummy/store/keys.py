"""Key names. The part in braces puts a game on the same cluster slot as its shard's sets."""

from zlib import crc32

SHARDS = 64  # part of the stored format: changing it would hide every stored game


def prefix(name: str) -> str:
    return f"gin:{{{crc32(name.encode()) % SHARDS}}}:"


def of_game(game_id: str) -> tuple[str, ...]:
    """Snapshot, log and receipts of the game, then the three schedules of its shard."""
    shard = prefix(game_id)
    game = shard + game_id
    return (
        game,
        game + ":log",
        game + ":receipts",
        shard + "timers",
        shard + "outbox",
        shard + "bots",
    )


def of_every_shard(name: str) -> list[str]:
    return [f"gin:{{{shard}}}:{name}" for shard in range(SHARDS)]


def channel(game_id: str) -> str:
    return "gin:" + game_id
