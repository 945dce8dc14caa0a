"""The service's settings. Each has an environment variable and a flag, and is checked at start."""

import base64
import binascii
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from platformdirs import user_data_path

from ginrummy.store.address import RedisAddress, parse_redis_url


class InvalidSetting(Exception):
    pass


class RateLimit(NamedTuple):
    requests: int
    seconds: int


@dataclass(frozen=True)
class Settings:
    port: int
    host: str
    workers: int
    redis_url: RedisAddress | None
    data_dir: Path
    game_ttl: int
    api_keys: tuple[str, ...] = field(repr=False)
    cors_origins: tuple[str, ...]
    rate_limit: RateLimit | None
    trusted_proxies: int
    max_streams: int
    read_timeout: int
    wait_replicas: int
    access_log: bool
    webhook_url: str | None = field(repr=False)
    webhook_secret: bytes | None = field(repr=False)


class Setting(NamedTuple):
    name: str
    variable: str
    default: str
    parse: Callable[[str], Any]
    help: str

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    try:  # a container's CPU limit
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
    except (OSError, ValueError):
        return cores or 1
    return max(1, min(cores or 1, -(-quota // period)))


def _number(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not re.fullmatch("[0-9]{1,12}", text) or not low <= int(text) <= high:
            raise ValueError(f"must be a whole number from {low} to {high}, not {text!r}")
        return int(text)

    return parse


def _switch(text: str) -> bool:
    if text.lower() not in ("on", "off"):
        raise ValueError(f"must be on or off, not {text!r}")
    return text.lower() == "on"


def _items(text: str) -> tuple[str, ...]:
    items = tuple(item.strip() for item in text.split(",") if item.strip())
    if not items or not all(re.fullmatch("[!-~]+", item) for item in items):
        raise ValueError("must be a comma-separated list of printable ASCII without spaces")
    return items


def _origins(text: str) -> tuple[str, ...]:
    origins = tuple(origin.lower().rstrip("/") for origin in _items(text))
    for origin in origins:
        if not re.fullmatch(r"\*|[a-z][a-z0-9+.-]*://[^/*]+", origin):
            raise ValueError(f"must list origins such as https://example.com, not {origin!r}")
    return origins


def _rate_limit(text: str) -> RateLimit | None:
    periods = {"second": 1, "minute": 60, "hour": 3600, "day": 86400}
    if match := re.fullmatch(f"([1-9][0-9]{{0,9}})/({'|'.join(periods)})", text.lower()):
        return RateLimit(int(match[1]), periods[match[2]])
    if text.lower() != "off":
        raise ValueError(f"must be off, or a count per {', '.join(periods)}, such as 600/minute")
    return None


def _webhook_url(text: str) -> str:
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("must be an http:// or https:// address")
    return text


def _webhook_secret(text: str) -> bytes:
    try:
        secret = base64.b64decode(text.removeprefix("whsec_"), validate=True)
    except (binascii.Error, ValueError):
        secret = b""
    if not text.startswith("whsec_") or len(secret) < 16:
        raise ValueError("must be whsec_ followed by 16 or more random bytes in base64")
    return secret


SETTINGS = (
    Setting("port", "PORT", "8000", _number(0, 65535), "Port to listen on; 0 picks a free one."),
    Setting("host", "GIN_HOST", "127.0.0.1", str, "Address to listen on."),
    Setting("workers", "WEB_CONCURRENCY", str(usable_cores()), _number(1, 1024), "Processes."),
    Setting("redis_url", "REDIS_URL", "", parse_redis_url, "Unset: a private Redis is started."),
    Setting(
        "data_dir", "GIN_DATA_DIR", str(user_data_path("gin-rummy")), Path, "The private Redis's."
    ),
    Setting(
        "game_ttl",
        "GIN_GAME_TTL",
        "2592000",
        _number(0, 10**10),
        "Seconds a game lives after its last change; 0 keeps it.",
    ),
    Setting("api_keys", "GIN_API_KEYS", "", _items, "Comma-separated keys for creating games."),
    Setting("cors_origins", "GIN_CORS_ORIGINS", "*", _origins, "Sites that may call the API."),
    Setting("rate_limit", "GIN_RATE_LIMIT", "600/minute", _rate_limit, "Per key or address."),
    Setting("trusted_proxies", "GIN_TRUSTED_PROXIES", "0", _number(0, 16), "Proxy hops in front."),
    Setting(
        "max_streams",
        "GIN_MAX_STREAMS",
        "10000",
        _number(1, 10**6),
        "Streams and long polls that each worker holds at once.",
    ),
    Setting(
        "read_timeout",
        "GIN_READ_TIMEOUT",
        "10",
        _number(1, 3600),
        "Seconds a client has to send a request's head, and again its body.",
    ),
    Setting(
        "wait_replicas",
        "GIN_WAIT_REPLICAS",
        "0",
        _number(0, 16),
        "Redis replicas that must have a change before it is acknowledged.",
    ),
    Setting("access_log", "GIN_ACCESS_LOG", "on", _switch, "A log line for each request."),
    Setting("webhook_url", "GIN_WEBHOOK_URL", "", _webhook_url, "Where webhooks are sent."),
    Setting("webhook_secret", "GIN_WEBHOOK_SECRET", "", _webhook_secret, "whsec_ and base64."),
)


def load_settings(flags: Mapping[str, str | None], environment: Mapping[str, str]) -> Settings:
    """A flag beats its variable, and an empty value counts as unset."""
    values: dict[str, Any] = {}
    for setting in SETTINGS:
        given = flags.get(setting.name) or environment.get(setting.variable) or ""
        text = given.strip() or setting.default
        try:
            values[setting.name] = setting.parse(text) if text else None
        except ValueError as error:
            raise InvalidSetting(f"{setting.variable} ({setting.flag}) {error}.") from None
    settings = Settings(**{**values, "api_keys": values["api_keys"] or ()})
    if (settings.webhook_url is None) != (settings.webhook_secret is None):
        raise InvalidSetting("GIN_WEBHOOK_URL and GIN_WEBHOOK_SECRET must be set together.")
    if settings.wait_replicas and settings.redis_url is None:
        raise InvalidSetting("GIN_WAIT_REPLICAS needs REDIS_URL: the private Redis has no replica.")
    return settings
