"""An archived game's files. The formats are a promise: see docs/reference/archive.md."""

import gzip
import re
import zlib
from collections.abc import Mapping

import msgspec
from msgspec import Struct

from ginrummy.features.tables.storage.whole import WholeGame, result_rows_in
from ginrummy.features.tables.table import Receipt, Table
from ginrummy.platform.redis.errors import StoreUnavailable
from ginrummy.platform.tokens import ID

# The formats. The last is for games in format 3, which have either layout, by their length.
IN_ONE_PIECE, IN_PARTS, EITHER = 1, 2, 3
EVENTS_A_PART = 2000
GAMES = "games"
_GAME_FILE = re.compile(rf"({ID.pattern})\.jsonl\.gz$")

_ReceiptRow = tuple[bytes, int, int, bytes]


class Damaged(Exception):
    pass


class _Version(Struct):
    format: int


class Head(_Version):
    table: Table
    receipts: list[_ReceiptRow]
    review: dict[str, bytes]

    @property
    def is_in_parts(self) -> bool:
        return page_count(self.table) > 1 if self.format == EITHER else self.format == IN_PARTS


def name_of(game_id: str, part: int | None = None) -> str:
    number = "" if part is None else f".{part}"
    return f"{GAMES}/{game_id[:2]}/{game_id[2:4]}/{game_id}{number}.jsonl.gz"


def game_id_in(name: str) -> str | None:
    return found[1] if (found := _GAME_FILE.search(name)) else None


def page_count(table: Table) -> int:
    """A long game has so many parts of events, as many of receipts, and then one of results."""
    return -(-table.last_event_id // EVENTS_A_PART)


def part_for_receipt(table: Table, name: bytes) -> int:
    return page_count(table) + int.from_bytes(name) % page_count(table)


def encode(game: WholeGame) -> dict[str, bytes]:
    """By name, in the order to write them: the game's own file is the last."""
    table, rows = game.table, game.rows
    receipts = [(name, r.after, r.count, r.fingerprint) for name, r in game.receipts.items()]
    later = EITHER if table.format == 3 else None
    if (pages := page_count(table)) <= 1:
        head = msgspec.json.encode(Head(later or IN_ONE_PIECE, table, receipts, game.review))
        return {name_of(table.id): _compressed([head, *rows])}

    parts = [rows[at : at + EVENTS_A_PART] for at in range(0, len(rows), EVENTS_A_PART)]
    parts += [*([] for _ in range(pages)), result_rows_in(rows)]
    for receipt in sorted(receipts):
        parts[part_for_receipt(table, receipt[0])].append(msgspec.json.encode(receipt))
    head = msgspec.json.encode(Head(later or IN_PARTS, table, [], game.review))
    files = {name_of(table.id, number): _compressed(lines) for number, lines in enumerate(parts)}
    return files | {name_of(table.id): _compressed([head])}


def decode(game_id: str, content: bytes) -> tuple[Head, list[bytes]]:
    """The game's own file: its head, and the events that it holds."""
    try:
        first, *rows = lines_in(content)
        if msgspec.json.decode(first, type=_Version).format > EITHER:
            raise StoreUnavailable("later_format")
        head = msgspec.json.decode(first, type=Head)
    except (ValueError, msgspec.DecodeError):
        raise Damaged from None
    count = 0 if head.is_in_parts else head.table.last_event_id
    if head.table.id != game_id or len(rows) != count:
        raise Damaged
    return head, rows


def lines_in(content: bytes) -> list[bytes]:
    try:
        return gzip.decompress(content).split(b"\n")[:-1]
    except (OSError, EOFError, zlib.error):
        raise Damaged from None


def receipts_in(rows: list[_ReceiptRow] | list[bytes]) -> Mapping[bytes, Receipt]:
    decode = msgspec.json.Decoder(_ReceiptRow).decode
    decoded = (decode(row) if isinstance(row, bytes) else row for row in rows)
    return {row[0]: Receipt(*row[1:]) for row in decoded}


def _compressed(lines: list[bytes]) -> bytes:
    return gzip.compress(b"\n".join([*lines, b""]), mtime=0)
