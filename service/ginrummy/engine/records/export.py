"""Writing a record piece by piece, so that a game of any length takes little memory."""

from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import islice

import msgspec

from ginrummy.engine.records.record import Record, RecordedDeal, RecordedMove

_ITEMS_A_PIECE = 250
_encode = msgspec.json.Encoder(order="sorted").encode


def record_pieces(
    outline: Record, deals: Iterable[RecordedDeal], moves: Iterable[RecordedMove]
) -> Iterator[bytes]:
    """The JSON is written with sorted keys, so the checksum is taken over what is sent."""
    checksum = sha256()
    for piece in _fields(outline, {"deals": deals, "moves": moves}):
        checksum.update(piece)
        yield piece
    checksum.update(b"}")
    yield b',"checksum":"%s"}' % checksum.hexdigest().encode()


def _fields(outline: Record, lists: dict[str, Iterable[object]]) -> Iterator[bytes]:
    for index, name in enumerate(sorted({*Record.__struct_fields__} - {"checksum"})):
        key = b'%s"%s":' % (b"," if index else b"{", name.encode())
        if name not in lists:
            yield key + _encode(getattr(outline, name))
            continue
        yield key + b"["
        items, comma = iter(lists[name]), b""
        while some := list(islice(items, _ITEMS_A_PIECE)):
            yield comma + _encode(some)[1:-1]
            comma = b","
        yield b"]"
