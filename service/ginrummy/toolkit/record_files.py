"""Files with many records: one on each line, or a page of the API's, or a single record."""

from collections.abc import Iterator
from functools import partial
from io import TextIOWrapper
from typing import IO, NamedTuple

from ginrummy.engine.json_input import MalformedJson, parse_json
from ginrummy.engine.records.record import Record
from ginrummy.engine.records.verify import MAX_BYTES, Mismatch, Unreadable, record_in, verify

_KEEP_BAD_BYTES = "surrogateescape"  # so that they spoil only their own line


class BadLine(NamedTuple):
    number: int
    fault: str

    def __str__(self) -> str:
        return f"line {self.number}: {self.fault}"


def records_in(file: IO[bytes]) -> Iterator[Record | BadLine]:
    """Each record is verified. Only one line is in memory at a time."""
    source, is_empty = TextIOWrapper(file, "utf-8-sig", _KEEP_BAD_BYTES), True
    for number, text in enumerate(iter(partial(source.readline, MAX_BYTES), ""), 1):
        if is_empty and "\0" in text:
            yield BadLine(number, "This is not UTF-8 text. Save the records as UTF-8.")
            return
        if is_empty and text.strip() in ("{", "["):  # one document, laid out over many lines
            text += source.read(MAX_BYTES - len(text))
        if len(text) >= MAX_BYTES:
            yield BadLine(number, f"This is over {MAX_BYTES >> 20} MiB, so the rest is not read.")
            return
        if text.strip():
            is_empty = False
            yield from _read(number, text)
    if is_empty:
        yield BadLine(1, "The file is empty.")


def _read(number: int, text: str) -> Iterator[Record | BadLine]:
    try:
        found = parse_json(text.encode(errors=_KEEP_BAD_BYTES))
    except MalformedJson as error:
        yield BadLine(number, str(error))
        return
    found = found.get("records", found) if isinstance(found, dict) else found
    for place, each in enumerate(found if isinstance(found, list) else [found], 1):
        try:
            record, document = record_in(each)
            verify(record, document, None)
        except (Unreadable, Mismatch) as error:
            yield BadLine(number, f"Record {place}: " * isinstance(found, list) + str(error))
        else:
            yield record
