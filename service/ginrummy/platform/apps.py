"""Apps: who owns games, players and everything else."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

import msgspec
from msgspec import Struct

from ginrummy.platform.config import AppSettings, Settings
from ginrummy.platform.config.apps import DEFAULT_APP
from ginrummy.platform.redis import header, keys
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.errors import Unsuitable
from ginrummy.platform.tokens import digest

OPEN_ID = "open"  # of the default app, unless its data is older than that app
IN_USE = "in-use:"  # starts a field of the header, for each app or provider that has data


class AppIds(Struct, omit_defaults=True):
    """What an app's data is stored under. The header has these if the name does not give them."""

    id: str
    marks: tuple[str, ...] = ()  # other owners that its stored games and players may name


class App(NamedTuple):
    id: str
    settings: AppSettings
    marks: frozenset[str]  # all that its things may be marked with
    is_open: bool  # the service has no keys

    @property
    def owner(self) -> str | None:
        """What a new game is marked with. One that has no owner gives no result to a backend."""
        return None if self.is_open and self.owns(None) else self.id

    def owns(self, owner: str | None) -> bool:
        return (owner or OPEN_ID) in self.marks


class Staff(NamedTuple):
    """Whoever holds a staff key, or the app's own. `name` is for the audit log."""

    app: App
    name: str


def key_of(app_id: str | None, name: str) -> str:
    """A Redis key for one of an app's things. Names that differ after a `/` share a slot."""
    scope = f"app:{app_id or OPEN_ID}:"
    return keys.prefix(scope + name.partition("/")[0]) + scope + name


def usual_id(stored_as: str) -> str:
    return OPEN_ID if stored_as == DEFAULT_APP else f"named-{stored_as}"


def apps_in(settings: Settings) -> list[AppSettings]:
    """Those of the apps file, and the default app. Each has all its keys as `key_hashes`."""
    apps = {
        app.name: replace(app, key_hashes=(*map(digest, app.keys), *app.key_hashes))
        for app in settings.apps
    }
    if settings.is_open:
        return [AppSettings(DEFAULT_APP, DEFAULT_APP, guests=True, player_tournaments=True)]
    taken = {key_hash for app in apps.values() for key_hash in app.key_hashes}
    if free := [key_hash for key_hash in map(digest, settings.api_keys) if key_hash not in taken]:
        known = (app for app in apps.values() if DEFAULT_APP in (app.name, app.stored_as))
        default = next(known, AppSettings(DEFAULT_APP, DEFAULT_APP))
        apps[default.name] = replace(default, key_hashes=(*default.key_hashes, *free))
    return list(apps.values())


def check_all_named(settings: Settings, in_use: Iterable[str]) -> None:
    """Raise Unsuitable if the settings would leave players with no way to sign in."""
    apps = {app.stored_as: app for app in apps_in(settings)}
    for name, _, provider in (each.partition(".") for each in sorted(in_use)):
        if (app := apps.get(name)) is None:
            raise _missing(f"app {name}", f"apps.{name}", name)
        named = (*app.providers, *app.retired_providers)
        if provider and provider not in named and not app.is_retired:
            table = f"apps.{app.name}.providers.{provider}"
            raise _missing(f"provider {provider} of the app {app.name}", table, provider)


def _missing(what: str, table: str, name: str) -> Unsuitable:
    return Unsuitable(
        f"The settings no longer name the {what}, which has players or results. "
        "In the apps file (GIN_APPS), keep it by putting its table back, "
        f'rename it with `stored_as = "{name}"` in the table that takes its place, '
        f"or retire it with `retired = true` under `[{table}]`."
    )


class Apps:
    def __init__(self, settings: Settings, redis: Redis) -> None:
        self._redis, self.is_open = redis, settings.is_open
        self._settings = [app for app in apps_in(settings) if not app.is_retired]
        self._names = {key_hash: app.name for app in self._settings for key_hash in app.key_hashes}
        staff = ((app.name, *each) for app in self._settings for each in app.staff.items())
        self._staff = {digest(key): (app, name) for app, name, key in staff}
        self._by_name: dict[str, App] | None = None
        self._noted: set[str] = set()

    def is_key(self, key_hash: str) -> bool:
        return key_hash in self._names

    def name_by_key(self, key_hash: str) -> str | None:
        """Of any of its keys, staff keys too. It asks Redis nothing."""
        return self._names.get(key_hash) or self._staff.get(key_hash, (None,))[0]

    def by_key(self, key_hash: str) -> App | None:
        return self.named()[name] if (name := self._names.get(key_hash)) else None

    def staff_by_key(self, key_hash: str) -> Staff | None:
        if found := self._staff.get(key_hash):
            return Staff(self.named()[found[0]], found[1])
        return Staff(app, f"app key {key_hash[:6]}") if (app := self.by_key(key_hash)) else None

    def by_id(self, owner: str | None) -> App | None:
        return next((app for app in self.named().values() if app.owns(owner)), None)

    def if_open(self) -> App | None:
        """The one app of a service without keys."""
        return self.named()[DEFAULT_APP] if self.is_open else None

    def named(self) -> Mapping[str, App]:
        if self._by_name is None:
            stored = header.get(self._redis, "apps") or "{}"
            known = msgspec.json.decode(stored, type=dict[str, AppIds])
            self._by_name = {}
            for app in self._settings:
                ids = known.get(app.stored_as) or AppIds(usual_id(app.stored_as))
                marks = frozenset((ids.id, *ids.marks))
                self._by_name[app.name] = App(ids.id, app, marks, self.is_open)
        return self._by_name

    def note_in_use(self, app: App, provider: str | None = None) -> None:
        """Before its first player or result, so that no later start can leave it out unnoticed."""
        name = f"{app.settings.stored_as}.{provider}" if provider else app.settings.stored_as
        if name not in self._noted:
            header.put(self._redis, IN_USE + name, "")
            self._noted.add(name)

    def in_use(self) -> list[str]:
        fields = header.read(self._redis)
        return [field.removeprefix(IN_USE) for field in fields if field.startswith(IN_USE)]

    def forget_what_was_read(self) -> None:
        self._by_name, self._noted = None, set()
