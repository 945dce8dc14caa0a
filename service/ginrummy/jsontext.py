"""Reading JSON that other programs wrote, for request bodies and record files alike."""

import json

import msgspec

from ginrummy.messages import Message

_decode = msgspec.json.Decoder().decode


class MalformedJson(ValueError):
    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


def parse_json(raw: bytes) -> object:
    """Take UTF-8, -16 or -32, with or without a byte-order mark."""
    try:
        try:
            return _decode(raw)
        except (msgspec.DecodeError, UnicodeDecodeError):
            return _decode(_text_of(raw).encode())
    except msgspec.DecodeError as error:
        reason = str(error).removeprefix("JSON is malformed: ")
        raise MalformedJson(Message("not_json", reason=reason[:1].lower() + reason[1:])) from None
    except RecursionError:
        raise MalformedJson(Message("json_too_deep")) from None


def _text_of(raw: bytes) -> str:
    if raw.startswith(b"\x1f\x8b"):
        raise MalformedJson(Message("json_compressed"))
    encoding = json.detect_encoding(raw)
    try:
        return raw.decode(encoding)
    except UnicodeDecodeError as error:
        name = encoding.removesuffix("-sig").upper()
        raise MalformedJson(Message("json_encoding", encoding=name, byte=error.start)) from None
