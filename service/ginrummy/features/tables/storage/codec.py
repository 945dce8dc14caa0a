"""The stored formats. Field names and order here are a promise: see docs/internals/storage.md."""

import re
import zlib
from functools import lru_cache
from struct import Struct as Layout
from typing import Any, get_args

import msgspec
from msgspec.structs import astuple, fields, replace

from ginrummy.engine.events import Discarded, DrewDiscard, Fact, SecretDraw
from ginrummy.engine.rules import Rules
from ginrummy.engine.state import Deal
from ginrummy.features.tables.table import Receipt, Table
from ginrummy.platform.redis.errors import StoreUnavailable

LATEST_FORMAT = 3

_RECEIPT = Layout(">IH4s")
# Nearly every row of a log is one of these three, so they get short tags.
_SHORT_TAGS = {SecretDraw: "s", DrewDiscard: "t", Discarded: "d"}
_TAGS = {kind: _SHORT_TAGS.get(kind, kind.__struct_config__.tag) for kind in get_args(Fact)}
_FACT_TYPES = {tag: kind for kind, tag in _TAGS.items()}
_encode = msgspec.json.Encoder().encode
_decode_table = msgspec.json.Decoder(Table).decode
_decode_deals = msgspec.json.Decoder(tuple[Deal, ...]).decode
_decode_row = msgspec.json.Decoder(list[Any]).decode


def encode_table(table: Table) -> bytes:
    """The snapshot leaves out preset deals, which are large and are written once."""
    game = replace(table.game, rules=_without_defaults(table.game.rules), deals=())
    snapshot = _encode(replace(table, game=game))
    if table.packed:
        return b"%dz:%s" % (table.format, zlib.compress(snapshot, 9))
    return b"%d:%s" % (table.format, snapshot)


@lru_cache(maxsize=256)
def _without_defaults(rules: Rules) -> Any:
    """All the options would be a quarter of what each move writes."""
    chosen = (each.name for each in fields(rules) if getattr(rules, each.name) != each.default)
    return msgspec.Raw(_encode({name: getattr(rules, name) for name in chosen}))


def encode_deals(table: Table) -> bytes:
    return _encode(table.game.deals)


def decode_table(snapshot: bytes, deals: bytes | None) -> Table:
    format, _, body = snapshot.partition(b":")
    if format not in (b"2", b"2z", b"3", b"3z"):
        if not re.fullmatch(rb"[1-9][0-9]?[a-z]?", format) or not body:
            raise ValueError("This is no snapshot.")
        # Temporary during a rolling upgrade, so the client is told to retry.
        raise StoreUnavailable("later_format")
    table = _decode_table(zlib.decompress(body) if format.endswith(b"z") else body)

    return replace(table, game=replace(table.game, deals=_decode_deals(deals))) if deals else table


def encode_fact(fact: Fact, age: int) -> bytes:
    """A row without field names, and with the game's age for a time: the log is most of a game."""
    return _encode((age, _TAGS[type(fact)], *astuple(fact)))


def decode_fact(row: bytes) -> tuple[Fact, int]:
    age, tag, *values = _decode_row(row)
    kind = _FACT_TYPES[tag]
    if kind in _SHORT_TAGS:
        return kind(*values), age
    return msgspec.convert(dict(zip(kind.__struct_fields__, values, strict=False)), kind), age


def encode_receipt(receipt: Receipt) -> bytes:
    return _RECEIPT.pack(receipt.after, receipt.count, receipt.fingerprint)


def decode_receipt(packed: bytes) -> Receipt:
    return Receipt(*_RECEIPT.unpack(packed))
