"""A small HTTP client for the terminal game."""

import json
import time
import uuid
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

ATTEMPTS = 4


class Refusal(Exception):
    """The service said no, and the text says why."""


class Unreachable(Exception):
    pass


class Client:
    def __init__(self, url: str, api_key: str | None) -> None:
        self.url = url.rstrip("/")
        self.headers = {"X-API-Key": api_key} if api_key else {}

    def call(self, path: str, body: object = None) -> Any:
        """GET, or POST a body. The key makes it safe to try again after a failure."""
        headers = {**self.headers, "Idempotency-Key": str(uuid.uuid4())}
        data = None if body is None else json.dumps(body).encode()
        failure: object = None
        for attempt in range(ATTEMPTS):
            time.sleep(attempt / 4)
            try:
                with urlopen(Request(self.url + path, data, headers), timeout=10) as response:
                    return json.load(response)
            except HTTPError as error:
                failure = error
                if error.code < 500 and "problem+json" in error.headers.get("Content-Type", ""):
                    raise Refusal(json.load(error)["detail"]) from None
            except (OSError, HTTPException, ValueError) as error:
                failure = getattr(error, "reason", error)
        raise Unreachable(f"No Gin Rummy service answers at {self.url} ({failure}).")
