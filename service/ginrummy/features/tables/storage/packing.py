"""A finished game's log and receipts, compressed into one value."""

import zlib
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise

import msgspec
from msgspec import Struct

from ginrummy.features.tables.table import Receipt

# Names are random, so they do not compress. These 48 bits still tell one game's keys apart.
NAME_BYTES = 6


class History(Struct, array_like=True):
    """Stored by column, with rising numbers as differences, because that compresses best."""

    age_steps: list[int]
    rows_without_ages: bytes
    receipt_steps: list[int]
    receipt_counts: list[int]
    fingerprints: bytes
    names: bytes

    def rows(self) -> list[bytes]:
        rests = self.rows_without_ages.split(b"\n")
        return [b"[%d,%s" % pair for pair in zip(accumulate(self.age_steps), rests, strict=False)]

    def receipts(self) -> dict[bytes, Receipt]:
        """By the first bytes of their names."""
        return {
            self.names[n * NAME_BYTES : (n + 1) * NAME_BYTES]: Receipt(
                after, self.receipt_counts[n], self.fingerprints[n * 4 : n * 4 + 4]
            )
            for n, after in enumerate(accumulate(self.receipt_steps))
        }


def pack(rows: Sequence[bytes], receipts: Mapping[bytes, Receipt]) -> bytes:
    split = [row[1:].partition(b",") for row in rows]
    names = sorted(receipts, key=lambda name: receipts[name].after)
    history = History(
        age_steps=_steps([int(age) for age, _, _ in split]),
        rows_without_ages=b"\n".join(rest for _, _, rest in split),
        receipt_steps=_steps([receipts[name].after for name in names]),
        receipt_counts=[receipts[name].count for name in names],
        fingerprints=b"".join(receipts[name].fingerprint for name in names),
        names=b"".join(name[:NAME_BYTES] for name in names),
    )
    return zlib.compress(msgspec.msgpack.encode(history), 9)


def unpack(packed: bytes) -> History:
    return msgspec.msgpack.decode(zlib.decompress(packed), type=History)


def _steps(numbers: list[int]) -> list[int]:
    return [later - earlier for earlier, later in pairwise([0, *numbers])]
