"""Key names. Keys with the same number in braces are on one cluster slot, so a script can change
them together."""

from zlib import crc32

SHARDS = 64  # part of the stored format: changing it would hide every stored game
_PREFIXES = [f"gin:{{{shard}}}:" for shard in range(SHARDS)]


def prefix(name: str) -> str:
    """The start of every key in the shard of `name`."""
    return _PREFIXES[crc32(name.encode()) % SHARDS]


def prefix_of(key: str) -> str:
    return key[: key.index("}") + 2]


def of_every_shard(name: str) -> list[str]:
    return [shard + name for shard in _PREFIXES]
