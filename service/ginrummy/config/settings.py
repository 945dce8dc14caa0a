"""The service's settings. Each has an environment variable and a flag, and is checked at start."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_data_path

from ginrummy.config import values
from ginrummy.config.apps import AppSettings, read_apps
from ginrummy.config.values import InvalidSetting, RateLimit
from ginrummy.machine import usable_cores
from ginrummy.store.address import RedisAddress


@dataclass(frozen=True)
class Settings:
    port: int
    host: str
    workers: int
    redis_url: RedisAddress | None
    data_dir: Path
    max_memory: int | None
    game_ttl: int
    pack_after: int
    compute_workers: int
    apps: tuple[AppSettings, ...]
    keep_alive: int
    guest_limit: RateLimit | None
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


SETTINGS = (
    Setting(
        "port", "PORT", "8000", values.number(0, 65535), "Port to listen on; 0 picks a free one."
    ),
    Setting("host", "GIN_HOST", "127.0.0.1", str, "Address to listen on."),
    Setting(
        "workers", "WEB_CONCURRENCY", str(usable_cores()), values.number(1, 1024), "Processes."
    ),
    Setting(
        "compute_workers",
        "GIN_COMPUTE_WORKERS",
        "1",
        values.number(0, 1024),
        "Processes for bots, reviews and other long work.",
    ),
    Setting("redis_url", "REDIS_URL", "", values.redis_url, "Unset: a private Redis is started."),
    Setting(
        "data_dir", "GIN_DATA_DIR", str(user_data_path("gin-rummy")), Path, "The private Redis's."
    ),
    Setting(
        "max_memory",
        "GIN_MAX_MEMORY",
        "",
        values.number(1, 10**8),
        "MiB for the private Redis. Unset: half of the machine's memory.",
    ),
    Setting(
        "pack_after",
        "GIN_PACK_AFTER",
        "10",
        values.number(0, 10**8),
        "Seconds after its end until a game is compressed.",
    ),
    Setting(
        "game_ttl",
        "GIN_GAME_TTL",
        "2592000",
        values.number(0, 10**10),
        "Seconds a game lives after its last change; 0 keeps it.",
    ),
    Setting(
        "api_keys",
        "GIN_API_KEYS",
        "",
        values.comma_list,
        "Comma-separated keys for creating games.",
    ),
    Setting(
        "apps", "GIN_APPS", "", read_apps, "A TOML file of apps, with their keys and webhooks."
    ),
    Setting(
        "cors_origins", "GIN_CORS_ORIGINS", "*", values.origins, "Sites that may call the API."
    ),
    Setting(
        "rate_limit",
        "GIN_RATE_LIMIT",
        "600/minute",
        values.rate_limit,
        "Per key, player or address.",
    ),
    Setting(
        "guest_limit", "GIN_GUEST_LIMIT", "2000/hour", values.rate_limit, "New guests per address."
    ),
    Setting(
        "trusted_proxies", "GIN_TRUSTED_PROXIES", "0", values.number(0, 16), "Proxy hops in front."
    ),
    Setting(
        "max_streams",
        "GIN_MAX_STREAMS",
        "10000",
        values.number(1, 10**6),
        "Streams and long polls that each worker holds at once.",
    ),
    Setting(
        "read_timeout",
        "GIN_READ_TIMEOUT",
        "10",
        values.number(1, 3600),
        "Seconds a client has to send a request's head, and again its body.",
    ),
    Setting(
        "keep_alive",
        "GIN_KEEP_ALIVE",
        "620",
        values.number(1, 86400),
        "Seconds an idle connection stays open. Keep it above your load balancer's.",
    ),
    Setting(
        "wait_replicas",
        "GIN_WAIT_REPLICAS",
        "0",
        values.number(0, 16),
        "Redis replicas that must have a change before it is acknowledged.",
    ),
    Setting("access_log", "GIN_ACCESS_LOG", "on", values.switch, "A log line for each request."),
    Setting("webhook_url", "GIN_WEBHOOK_URL", "", values.http_url, "Where webhooks are sent."),
    Setting(
        "webhook_secret", "GIN_WEBHOOK_SECRET", "", values.webhook_secret, "whsec_ and base64."
    ),
)


def load_settings(flags: Mapping[str, str | None], environment: Mapping[str, str]) -> Settings:
    """A flag beats its variable, and an empty value counts as unset."""
    chosen: dict[str, Any] = {}
    for setting in SETTINGS:
        given = flags.get(setting.name) or environment.get(setting.variable) or ""
        text = given.strip() or setting.default
        try:
            chosen[setting.name] = setting.parse(text) if text else None
        except ValueError as error:
            raise InvalidSetting(f"{setting.variable} ({setting.flag}) {error}.") from None
    chosen.update(api_keys=chosen["api_keys"] or (), apps=chosen["apps"] or ())
    settings = Settings(**chosen)
    if (settings.webhook_url is None) != (settings.webhook_secret is None):
        raise InvalidSetting("GIN_WEBHOOK_URL and GIN_WEBHOOK_SECRET must be set together.")
    if settings.wait_replicas and settings.redis_url is None:
        raise InvalidSetting("GIN_WAIT_REPLICAS needs REDIS_URL: the private Redis has no replica.")
    return settings
