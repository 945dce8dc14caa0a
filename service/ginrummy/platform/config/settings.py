"""The service's settings. Each has an environment variable and a flag, and is checked at start."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_data_path

from ginrummy.platform.config import values
from ginrummy.platform.config.apps import DEFAULT_APP, AppSettings, read_apps
from ginrummy.platform.config.values import InvalidSetting, RateLimit
from ginrummy.platform.machine import usable_cores
from ginrummy.platform.redis.address import RedisAddress


class Setting(NamedTuple):
    name: str
    variable: str
    default: str
    parse: Callable[[str], Any]
    help: str

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")


def _setting(default: str, parse: Callable[[str], Any], help: str, variable: str = "") -> Any:
    """Its variable is GIN_ and its name, unless hosts already have a name for it."""
    return field(metadata={"variable": variable, "terms": (default, parse, help)})


@dataclass(frozen=True, repr=False)  # some are secrets
class Settings:
    port: int = _setting(
        "8000", values.number(0, 65535), "Port to listen on; 0 picks a free one.", "PORT"
    )
    host: str = _setting("127.0.0.1", str, "Address to listen on.")
    workers: int = _setting(
        str(usable_cores()), values.number(1, 1024), "Processes.", "WEB_CONCURRENCY"
    )
    compute_workers: int = _setting(
        "1", values.number(0, 1024), "Processes for bots, reviews and other long work."
    )
    redis_url: RedisAddress | None = _setting(
        "", values.redis_url, "Unset: a private Redis is started.", "REDIS_URL"
    )
    data_dir: Path = _setting(str(user_data_path("gin-rummy")), Path, "The private Redis's.")
    max_memory: int | None = _setting(
        "",
        values.number(1, 10**8),
        "MiB for the private Redis. Unset: half of the machine's memory.",
    )
    pack_after: int = _setting(
        "10", values.number(0, 10**8), "Seconds after its end until a game is compressed."
    )
    game_ttl: int | None = _setting(
        "",
        values.number(0, 10**10),
        "Seconds a game lives after its last change; 0 keeps it. "
        "Unset: players' games are kept, and others live for 30 days.",
    )
    archive: str | None = _setting(
        "",
        values.archive,
        "A folder or an s3:// address for finished games. Unset: the private Redis has one.",
    )
    archive_after: int = _setting(
        "86400", values.number(0, 10**8), "Seconds after its end until a game moves to the archive."
    )
    api_keys: tuple[str, ...] = _setting(
        "", values.comma_list, "Comma-separated keys of the default app."
    )
    apps: tuple[AppSettings, ...] = _setting(
        "", read_apps, "A TOML file of apps, with their keys and webhooks."
    )
    cors_origins: tuple[str, ...] = _setting("*", values.origins, "Sites that may call the API.")
    rate_limit: RateLimit | None = _setting(
        "600/minute", values.rate_limit, "Per key, player or address."
    )
    guest_limit: RateLimit | None = _setting(
        "2000/hour", values.rate_limit, "New guests per address."
    )
    trusted_proxies: int = _setting("0", values.number(0, 16), "Proxy hops in front.")
    max_streams: int = _setting(
        "10000", values.number(1, 10**6), "Streams and long polls that each worker holds at once."
    )
    read_timeout: int = _setting(
        "10",
        values.number(1, 3600),
        "Seconds a client has to send a request's head, and again its body.",
    )
    keep_alive: int = _setting(
        "620",
        values.number(1, 86400),
        "Seconds an idle connection stays open. Keep it above your load balancer's.",
    )
    wait_replicas: int | None = _setting(
        "auto",
        values.replica_count,
        "Redis replicas that must have a change before it is acknowledged.",
    )
    skip_redis_checks: bool = _setting(
        "0", values.switch, "1 starts on a Redis that may lose data."
    )
    access_log: bool = _setting("on", values.switch, "A log line for each request.")
    webhook_url: str | None = _setting("", values.http_url, "Where webhooks are sent.")
    webhook_secret: bytes | None = _setting("", values.webhook_secret, "whsec_ and base64.")

    @property
    def is_open(self) -> bool:
        """Whether the service has no keys."""
        return not self.api_keys and not self.apps

    @property
    def is_exposed(self) -> bool:
        """Whether other machines can reach a service that has no keys."""
        return self.is_open and not values.is_loopback(self.host)

    @property
    def archive_address(self) -> str | None:
        if self.archive or self.redis_url:
            return self.archive
        return str(self.data_dir.expanduser().resolve() / "archive")


SETTINGS = tuple(
    Setting(f.name, f.metadata["variable"] or f"GIN_{f.name.upper()}", *f.metadata["terms"])
    for f in fields(Settings)
)


def load_settings(flags: Mapping[str, str | None], environment: Mapping[str, str]) -> Settings:
    """A flag beats its variable, and an empty value counts as unset."""
    chosen: dict[str, Any] = {}
    for setting in SETTINGS:
        given = flags.get(setting.name) or environment.get(setting.variable) or ""
        text = given.strip() or setting.default
        try:
            values.refuse_quotes(text)
            chosen[setting.name] = setting.parse(text) if text else None
        except ValueError as error:
            raise InvalidSetting(f"{setting.variable} ({setting.flag}) {error}.") from None
    chosen.update(api_keys=chosen["api_keys"] or (), apps=chosen["apps"] or ())
    settings = Settings(**chosen)
    if (settings.webhook_url is None) != (settings.webhook_secret is None):
        raise InvalidSetting("GIN_WEBHOOK_URL and GIN_WEBHOOK_SECRET must be set together.")
    for app in settings.apps:
        if app.is_retired and app.stored_as == DEFAULT_APP and settings.api_keys:
            raise InvalidSetting("GIN_APPS retires the default app, so unset GIN_API_KEYS.")
        if app.webhook_notices and not (app.webhook or settings.webhook_url):
            place = f"apps.{app.name}.webhook_notices"
            raise InvalidSetting(f"GIN_APPS at {place}: needs a webhook_url.")
    if settings.wait_replicas and settings.redis_url is None:
        raise InvalidSetting("GIN_WAIT_REPLICAS needs REDIS_URL: the private Redis has no replica.")
    return settings if settings.redis_url else replace(settings, wait_replicas=0)
