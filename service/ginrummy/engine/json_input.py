"""Reading JSON that other programs wrote, for request bodies and record files alike."""

import json

import msgspec

from ginrummy.messages import Message


class MalformedJson(ValueError):
    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


def parse_json(raw: bytes) -> object:
    try:
        document = json.loads(raw)
        msgspec.json.encode(document)  # half of a surrogate pair could not be stored or sent
    except UnicodeDecodeError as error:
        fault = Message("json_encoding", encoding=error.encoding.upper(), byte=error.start)
        raise MalformedJson(fault) from None
    except ValueError as error:
        raise MalformedJson(Message("not_json", reason=str(error))) from None
    except RecursionError:
        raise MalformedJson(Message("json_too_deep")) from None
    return document
