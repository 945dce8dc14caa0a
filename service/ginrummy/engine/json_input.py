"""Reading JSON that other programs wrote, for request bodies and record files alike."""

import json

import msgspec

from ginrummy.messages import Message

_decode = msgspec.json.Decoder().decode
_GZIP = b"\x1f\x8b"


class MalformedJson(ValueError):
    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


def parse_json(raw: bytes) -> object:
    """Take UTF-8, -16 or -32, with or without a byte-order mark."""
    try:
        return _decode(raw.decode(json.detect_encoding(raw)))
    except UnicodeDecodeError as error:
        fault = Message("json_encoding", encoding=error.encoding.upper(), byte=error.start)
        raise MalformedJson(Message("json_compressed") if raw[:2] == _GZIP else fault) from None
    except msgspec.DecodeError as error:
        reason = str(error).removeprefix("JSON is malformed: ")
        raise MalformedJson(Message("not_json", reason=reason[:1].lower() + reason[1:])) from None
    except RecursionError:
        raise MalformedJson(Message("json_too_deep")) from None
