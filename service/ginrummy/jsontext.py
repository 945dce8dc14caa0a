"""Reading JSON that other programs wrote, for request bodies and record files alike."""

import json

import msgspec

_decode = msgspec.json.Decoder().decode


class MalformedJson(ValueError):
    """The text completes the sentence "The body ..." or "The file ..."."""


def parse_json(raw: bytes) -> object:
    """Take UTF-8, -16 or -32, with or without a byte-order mark."""
    try:
        try:
            return _decode(raw)
        except (msgspec.DecodeError, UnicodeDecodeError):
            return _decode(_text_of(raw).encode())
    except msgspec.DecodeError as error:
        reason = str(error).removeprefix("JSON is malformed: ")
        raise MalformedJson(f"is not valid JSON: {reason[:1].lower()}{reason[1:]}.") from None
    except RecursionError:
        raise MalformedJson("is nested too deeply.") from None


def _text_of(raw: bytes) -> str:
    if raw.startswith(b"\x1f\x8b"):
        raise MalformedJson("is compressed with gzip. It must be plain JSON.")
    encoding = json.detect_encoding(raw)
    try:
        return raw.decode(encoding)
    except UnicodeDecodeError as error:
        name = encoding.removesuffix("-sig").upper()
        raise MalformedJson(f"is not valid {name} (byte {error.start}). Use UTF-8.") from None
