"""Schema 3: every app has a name.

In schema 2, a key of GIN_API_KEYS was an app whose id was the key's hash, and a service without
keys had an app with no id. Their data stays where it is, and the header says which app has it.
"""

import re
from collections.abc import Iterator

import msgspec
from msgspec.structs import replace

from ginrummy.features.archive import marker
from ginrummy.features.players.store import identities_in
from ginrummy.features.tables.keeping import life_ms
from ginrummy.platform.apps import IN_USE, OPEN_ID, apps_in, check_all_named, usual_id
from ginrummy.platform.config import Settings
from ginrummy.platform.config.apps import DEFAULT_APP, DEFAULT_PROVIDER
from ginrummy.platform.redis import keys
from ginrummy.platform.redis.errors import Unsuitable
from ginrummy.platform.service import Service
from ginrummy.platform.times import DAY
from ginrummy.server.migrations.migration import Migration, Step
from ginrummy.server.migrations.snapshots import GAME, snapshot_at

OLD_REGISTRY = keys.of_every_shard("apps")[0]
KEYLESS = "keyless"  # names the players of a time before there were keys, if those have others
_HASH = re.compile("[0-9a-f]{32}")


class AppIds(msgspec.Struct, omit_defaults=True):
    id: str
    former_ids: tuple[str, ...] = ()  # they have data of their own, until schema 8
    marks: tuple[str, ...] = ()


# A finding is a kind and an id. "games" and "data" say what is stored under that id. "in-use" is
# for players or results, and can add a provider.


def _survey_player(service: Service, key: str, player_id: str) -> Iterator[str]:
    if "name" in (fields := service.redis.fields(key)):
        id = fields["app"] or OPEN_ID
        providers = *identities_in(fields), *[DEFAULT_PROVIDER] * ("external_id" in fields)
        yield from (f"data {id}", f"in-use {id}", *(f"in-use {id} {each}" for each in providers))


def _survey_game(service: Service, key: str, game_id: str) -> Iterator[str]:
    if snapshot := snapshot_at(service.redis, key):
        yield f"games {snapshot.table.get('owner') or OPEN_ID}"


def _survey_app(service: Service, key: str, id: str, rest: str) -> list[str]:
    return [f"data {id}", *[f"in-use {id}"] * (rest == "results")]


def _survey_list(service: Service, key: str) -> Iterator[str]:
    """Schema 2 did not note an archive. One sign is a game that left Redis before its expiry."""
    if not service.settings.archive:
        return
    life = life_ms(service.settings)
    for row in service.redis.read("HGETALL", key)[1::2]:
        game = msgspec.json.decode(b"{" + (row.partition(b"{")[2] or b"}"))
        was_played = game.get("hand_number") and game.get("end_reason") not in (None, "deleted")
        is_recent = was_played and (not life or game["updated_at"] + life > service.now() + DAY)
        if is_recent and not service.redis.read("EXISTS", keys.prefix(game["id"]) + game["id"]):
            yield "archive -"
            return


def _decide(service: Service, findings: set[str]) -> dict[str, str]:
    naming = _Naming(service.settings, service.redis.fields(OLD_REGISTRY), findings)
    known, in_use = naming.name_every_app(), naming.in_use()
    check_all_named(service.settings, in_use)
    fields = {IN_USE + name: "" for name in in_use}
    if "archive -" in findings:
        fields[marker.FIELD] = marker.UNMARKED
    return fields | {"apps": msgspec.json.encode(known).decode()}


class _Naming:
    def __init__(self, settings: Settings, registry: dict[str, str], findings: set[str]) -> None:
        self._settings, self._apps = settings, {app.stored_as: app for app in apps_in(settings)}
        self._findings = [finding.split() for finding in sorted(findings)]
        self._with_data = {id for kind, id, *_ in self._findings if kind == "data"}
        self._owners = self._with_data | {id for kind, id, *_ in self._findings if kind == "games"}
        self._known = _as_registered(registry)

    def name_every_app(self) -> dict[str, AppIds]:
        loose = [id for id in self._owners if _HASH.fullmatch(id) and not self._name_of(id)]
        loose.sort(key=lambda id: (id not in self._with_data, id))
        claims: dict[str, list[str]] = {}
        for id in loose:
            claims.setdefault(self._claimant_of(id), []).append(id)
        if self._settings.is_open and OPEN_ID in self._owners:
            claims |= {_name_for(id): [id] for id in claims.pop(DEFAULT_APP, [])}
        for name, ids in claims.items():
            self._give(name, ids)

        if OPEN_ID in self._owners:
            if self._ids_of(DEFAULT_APP).id not in self._owners - {OPEN_ID}:
                self._known[DEFAULT_APP] = replace(self._ids_of(DEFAULT_APP), id=OPEN_ID)
            elif ["in-use", OPEN_ID] in self._findings:
                self._known[KEYLESS] = AppIds(OPEN_ID)
            else:
                self._mark(DEFAULT_APP, OPEN_ID)
        for name, app in self._apps.items():  # the archive can have games that Redis has not
            for key_hash in app.key_hashes:
                if not self._name_of(key_hash):
                    self._mark(name, key_hash)
        return self._known

    def in_use(self) -> set[str]:
        names = set()
        for kind, id, *provider in self._findings:
            if kind == "in-use":
                name = self._name_of(id) or id.removeprefix("named-")
                known = self._apps[name].providers if name in self._apps else ()
                is_by_key = provider == [DEFAULT_PROVIDER] and DEFAULT_PROVIDER not in known
                names.add(name if is_by_key else ".".join([name, *provider]))
        return names

    def _claimant_of(self, id: str) -> str:
        apps = self._apps.items()
        named = (name for name, app in apps if id in app.key_hashes or name == _name_for(id))
        return max(named, key=_name_for(id).__eq__, default=DEFAULT_APP)

    def _give(self, name: str, ids: list[str]) -> None:
        """Only an apps file can say that several keys' games belong together."""
        own = self._ids_of(name)
        held = [id for id in (own.id, *own.former_ids) if id in self._owners - {OPEN_ID}]
        together = self._owners if name == DEFAULT_APP else self._with_data
        if len([id for id in (*held[:1], *ids) if id in together]) > 1:
            raise self._several(ids)
        if not self._with_data.intersection(held):
            self._known[name] = replace(own, id=ids[0], marks=(*own.marks, *held))
        for id in ids:
            if not self._name_of(id):
                self._mark(name, id)

    def _several(self, ids: list[str]) -> Unsuitable:
        """A key that the settings no longer have may have leaked, so it is not brought back."""
        in_settings = {key_hash for app in self._apps.values() for key_hash in app.key_hashes}
        tables = [
            f"[apps.{_name_for(id)}]\n"
            + (f'key_hashes = ["{id}"]' if id in in_settings else "# Its key is no longer set.")
            for id in ids
        ]
        return Unsuitable(
            "The store has data under several keys that would now be one app, and is never "
            "merged. To keep them apart, put this in the apps file that GIN_APPS names:\n"
            + "\n".join(tables)
        )

    def _ids_of(self, name: str) -> AppIds:
        return self._known.get(name) or AppIds(usual_id(name))

    def _mark(self, name: str, id: str) -> None:
        own = self._ids_of(name)
        self._known[name] = replace(own, marks=(*own.marks, id))

    def _name_of(self, id: str) -> str | None:
        known = self._known.items()
        return next((n for n, ids in known if id in (ids.id, *ids.former_ids, *ids.marks)), None)


def _name_for(key_hash: str) -> str:
    return f"key-{key_hash[:6]}"


def _as_registered(registry: dict[str, str]) -> dict[str, AppIds]:
    """It has `id:NAME`, `key:HASH` with a name, and `alone:HASH` for a key that was an app."""
    known = {}
    for name, id in ((field[3:], id) for field, id in registry.items() if field[:3] == "id:"):
        hashes = sorted(f[4:] for f, owner in registry.items() if f[:4] == "key:" and owner == name)
        former = tuple(each for each in hashes if each != id and f"alone:{each}" in registry)
        known[name] = AppIds(id, former, tuple(h for h in hashes if h not in (id, *former)))
    return known


def _rewrite_player(service: Service, key: str, player_id: str) -> None:
    """A service without keys stored no app with its players."""
    only_if = (("HGET", key, "app"), "")
    service.redis.write("HSET", key, "app", OPEN_ID, only_if=only_if, even_if_full=True)


MIGRATION = Migration(
    "give every app a name",
    survey=[
        Step("player:([^:]+)", _survey_player),
        Step(GAME, _survey_game),
        Step("app:([^:]+):(.+)", _survey_app),
        Step("player:[^:]+:games", _survey_list),
        Step("seats:.+|archiving", lambda *_: ["archive -"]),
    ],
    decide=_decide,
    rewrite=[Step("player:([^:]+)", _rewrite_player)],
)
