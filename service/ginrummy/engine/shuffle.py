"""The seeded shuffle, simple enough to be checked in a few lines of any language."""

from collections.abc import Iterable
from hashlib import sha256

from ginrummy.engine.cards import Card, Cards


def commitment(seed: str) -> str:
    return sha256(seed.encode()).hexdigest()


def shuffled(cards: Iterable[Card], seed: str, entropy: str, hand_number: int, round: int) -> Cards:
    prefix = f"{seed}:{entropy}:{hand_number}:{round}:"
    return tuple(sorted(cards, key=lambda card: sha256((prefix + card).encode()).digest()))


def cut_for_deal(seed: str, entropy: str, seats: int) -> int:
    """Choose the first dealer from the seed, so that the commitment covers this too."""
    return int(sha256(f"{seed}:{entropy}:dealer".encode()).hexdigest(), 16) % seats
