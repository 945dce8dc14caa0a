"""Reading one setting's text. A ValueError's text completes the sentence "GIN_NAME ..."."""

import base64
import binascii
import re
from collections.abc import Callable
from importlib.util import find_spec
from ipaddress import ip_address
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from ginrummy.platform.redis.address import RedisAddress, check_tls_files, parse_redis_url


class InvalidSetting(Exception):
    pass


class RateLimit(NamedTuple):
    requests: int
    seconds: int


def number(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not re.fullmatch("[0-9]{1,12}", text) or not low <= int(text) <= high:
            raise ValueError(f"must be a whole number from {low} to {high}, not {text!r}")
        return int(text)

    return parse


def refuse_quotes(text: str) -> None:
    """`docker run --env-file` passes them on, and a key or a path with them would be another."""
    if len(text) > 1 and {text[0], text[-1]} <= set("\"'\u2018\u2019\u201c\u201d"):
        raise ValueError("is wrapped in quotation marks. Write it without them")


def replica_count(text: str) -> int | None:
    try:
        return None if text.lower() == "auto" else number(0, 16)(text)
    except ValueError:
        raise ValueError(f"must be auto, or a whole number from 0 to 16, not {text!r}") from None


def switch(text: str) -> bool:
    if text.lower() not in ("on", "1", "true", "off", "0", "false"):
        raise ValueError(f"must be on or off, or 1 or 0, not {text!r}")
    return text.lower() in ("on", "1", "true")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def comma_list(text: str) -> tuple[str, ...]:
    items = tuple(item.strip() for item in text.split(",") if item.strip())
    if not items or not all(re.fullmatch("[!-~]+", item) for item in items):
        raise ValueError("must be a comma-separated list of printable ASCII without spaces")
    return items


def origins(text: str) -> tuple[str, ...]:
    origins = tuple(origin.lower().rstrip("/") for origin in comma_list(text))
    for origin in origins:
        if not re.fullmatch(r"\*|[a-z][a-z0-9+.-]*://[^/*]+", origin):
            raise ValueError(f"must list origins such as https://example.com, not {origin!r}")
    return origins


def rate_limit(text: str) -> RateLimit | None:
    periods = {"second": 1, "minute": 60, "hour": 3600, "day": 86400}
    if match := re.fullmatch(f"([1-9][0-9]{{0,9}})/({'|'.join(periods)})", text.lower()):
        return RateLimit(int(match[1]), periods[match[2]])
    if text.lower() != "off":
        raise ValueError(f"must be off, or a count per {', '.join(periods)}, such as 600/minute")
    return None


def http_url(text: str) -> str:
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("must be an http:// or https:// address")
    return text


def webhook_secret(text: str) -> bytes:
    try:
        secret = base64.b64decode(text.removeprefix("whsec_"), validate=True)
    except (binascii.Error, ValueError):
        secret = b""
    if not text.startswith("whsec_") or len(secret) < 16:
        raise ValueError("must be whsec_ followed by 16 or more random bytes in base64")
    return secret


def redis_url(text: str) -> RedisAddress:
    address = parse_redis_url(text)
    check_tls_files(address)
    return address


def archive(text: str) -> str:
    if "://" in text:
        if not re.fullmatch(r"s3://[a-z0-9][a-z0-9.-]+(/[\w./-]*)?", text):
            raise ValueError("must be a folder, or an address such as s3://bucket/games")
        if not find_spec("obstore"):
            raise ValueError('needs the archive extra for S3: pip install ".[archive]"')
        return text
    try:
        (folder := Path(text).expanduser().resolve()).mkdir(0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ValueError(f"cannot be used as a folder: {text!r}: {error.strerror}") from None
    return str(folder)
