"""Apps: who owns games, players and everything else."""

from collections.abc import Mapping
from typing import NamedTuple

from ginrummy.config import AppSettings, Settings
from ginrummy.store import keys
from ginrummy.store.backend import Backend
from ginrummy.store.scripts import Script
from ginrummy.tokens import digest

_REGISTER = Script(__package__, "register_apps")
_REGISTRY = keys.of_every_shard("apps")[0]


class App(NamedTuple):
    """`id` marks what the app makes. It is None for the one app of a service without keys.

    A key of GIN_API_KEYS is an app whose id is the key's hash. When such keys move into a named
    app, the first gives its id to that app, and the others stay as `former_ids`.
    """

    id: str | None
    settings: AppSettings
    former_ids: tuple[str, ...] = ()
    key_hashes: frozenset[str] = frozenset()  # games in format 1 are marked with these

    @property
    def ids(self) -> tuple[str | None, ...]:
        return self.id, *self.former_ids

    def owns(self, owner: str | None) -> bool:
        return owner == self.id or owner in self.key_hashes


class Staff(NamedTuple):
    """Whoever holds a staff key, or the app's own. `name` is for the audit log."""

    app: App
    name: str


OPEN_APP = App(None, AppSettings("", guests=True))


def key_of(app_id: str | None, name: str) -> str:
    """A Redis key for one of an app's things. Names that differ after a `/` share a slot."""
    scope = f"app:{app_id or 'open'}:"
    return keys.prefix(scope + name.partition("/")[0]) + scope + name


class Apps:
    def __init__(self, settings: Settings, backend: Backend) -> None:
        self._backend, self._named = backend, settings.apps
        self.is_open = not settings.api_keys and not settings.apps
        self._names = {digest(key): app.name for app in settings.apps for key in app.keys}
        self._staff = {
            digest(key): (app.name, name)
            for app in settings.apps
            for name, key in app.staff.items()
        }
        hashes = {digest(key) for key in settings.api_keys} - self._names.keys()
        self._single_keys = {key_hash: App(key_hash, AppSettings("")) for key_hash in hashes}
        self._by_name: dict[str, App] | None = None

    def is_key(self, key_hash: str) -> bool:
        return key_hash in self._names or key_hash in self._single_keys

    def by_key(self, key_hash: str) -> App | None:
        name = self._names.get(key_hash)
        return self.named()[name] if name else self._single_keys.get(key_hash)

    def staff_by_key(self, key_hash: str) -> Staff | None:
        if found := self._staff.get(key_hash):
            return Staff(self.named()[found[0]], found[1])
        return Staff(app, f"app key {key_hash[:6]}") if (app := self.by_key(key_hash)) else None

    def by_id(self, owner: str | None) -> App | None:
        if owner is None:
            return OPEN_APP if self.is_open else None
        owners = (app for app in self.named().values() if app.owns(owner))
        return self._single_keys.get(owner) or next(owners, None)

    def named(self) -> Mapping[str, App]:
        if self._by_name is None and self._named:
            self.register()
        return self._by_name or {}

    def register(self) -> None:
        """Redis remembers whose each key was, so that the key can be retired."""
        if self.is_open:
            return
        pairs = [(key_hash, "") for key_hash in self._single_keys] + [*self._names.items()]
        pairs += [("", app.name) for app in self._named]
        arguments = [part for pair in pairs for part in pair]
        flat = self._backend.run(_REGISTER, [_REGISTRY], *arguments, durable=True)
        texts = [text.decode() for text in flat]
        known = dict(zip(texts[::2], texts[1::2], strict=True))
        self._by_name = {app.name: _as_registered(app, known) for app in self._named}


def _as_registered(settings: AppSettings, known: dict[str, str]) -> App:
    id = known[f"id:{settings.name}"]
    fields = (field for field, name in known.items() if name == settings.name)
    hashes = frozenset(field[4:] for field in fields if field.startswith("key:"))
    former = sorted(each for each in hashes - {id} if f"alone:{each}" in known)
    return App(id, settings, tuple(former), hashes)
