"""One job, as a queue stores it."""

import re

_RETRY = re.compile(rb"!(\S+) (\d+) (.*)", re.S)


class Job:
    """Its content is a subject, which may be followed by a space and a body.

    After a failure it is stored behind "!", the handler that failed, and how often it has.
    """

    def __init__(self, key: str, stored: bytes, lease: float = 0) -> None:
        self.key, self.stored, self.lease = key, stored, lease
        retry = _RETRY.fullmatch(stored)
        self.handler = retry[1].decode() if retry else None
        self.failures = int(retry[2]) if retry else 0
        self.content: bytes = retry[3] if retry else stored
        subject, _, body = self.content.partition(b" ")
        self.subject, self.body = subject[:80].decode(errors="replace"), bytes(body)

    def retried(self, handler: str, failures: int) -> bytes:
        return b"!%s %d %s" % (handler.encode(), failures, self.content)
