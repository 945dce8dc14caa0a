"""Logs: one JSON object a line, on standard error."""

import logging
import os
import traceback
from contextlib import suppress
from datetime import UTC, datetime

import msgspec

_encode = msgspec.json.Encoder().encode


def write(level: str, message: str, **fields: object) -> None:
    """One system call, so that lines from different workers do not mix."""
    line = _encode({"time": datetime.now(UTC), "level": level, "message": message, **fields})
    with suppress(OSError):  # a closed log must not fail a move that is already stored
        os.write(2, line + b"\n")


class JsonHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        fields: dict[str, object] = {"logger": record.name, "pid": record.process}
        if request_id := getattr(record, "request_id", None):
            fields["request_id"] = request_id
        if record.exc_info and (error := record.exc_info[1]):
            # Without the exception's text, which could quote a hidden card.
            fields["error"] = type(error).__name__
            frames = traceback.extract_tb(error.__traceback__)
            fields["stack"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
        message = record.getMessage().encode(errors="replace").decode()
        write(record.levelname.lower(), message, **fields)


CONFIG = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {},
    "handlers": {"json": {"()": JsonHandler}},
    "root": {"level": "WARNING", "handlers": ["json"]},
    "loggers": {
        "ginrummy": {"level": "INFO"},
        "gunicorn.error": {"level": "WARNING", "handlers": [], "propagate": True},
        "gunicorn.access": {"level": "WARNING", "handlers": [], "propagate": False},
    },
}
