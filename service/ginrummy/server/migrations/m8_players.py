"""Schema 8: one inbox, one kind of identity and of season, and one id for each app's data."""

from typing import Any

import msgspec
from msgspec.structs import replace

from ginrummy.features.news import RESULTS_KEPT_MS
from ginrummy.features.players.keys import of_player
from ginrummy.features.players.names import Names
from ginrummy.features.players.store import PlayerStore, changing, share_expiry
from ginrummy.features.players.summary import Row, put_row, row_of, summary_in
from ginrummy.features.ratings.store import Pool
from ginrummy.features.results.feed import TAKEN_IN
from ginrummy.platform.apps import key_of
from ginrummy.platform.config.apps import DEFAULT_PROVIDER
from ginrummy.platform.redis import header
from ginrummy.platform.redis.keys import prefix
from ginrummy.platform.service import Service
from ginrummy.platform.times import moment
from ginrummy.platform.tokens import ID, digest
from ginrummy.server.migrations.migration import Migration, Step
from ginrummy.server.migrations.snapshots import snapshot_at


def _apps(service: Service) -> dict[str, dict[str, Any]]:
    return dict(msgspec.json.decode(header.get(service.redis, "apps") or "{}"))


def _decide(service: Service, findings: set[str]) -> dict[str, str]:
    apps = _apps(service)
    for ids in apps.values():
        ids["marks"] = [*ids.get("marks", ()), *ids.get("former_ids", ())]
    return {"apps": msgspec.json.encode(apps).decode()}


def _heir_of(service: Service, id: str) -> str:
    """The id of the app that this one has become part of, or else the same id."""
    heirs = (ids["id"] for ids in _apps(service).values() if id in ids.get("former_ids", ()))
    return next(heirs, id)


def _rewrite_player(service: Service, key: str, player_id: str) -> None:
    """The first releases also kept no index of names."""
    redis, lists = service.redis, ("inbox", "from_strangers")
    reads = [("ZRANGE", f"{key}:other_{name}", 0, -1, "WITHSCORES") for name in lists]
    with changing(redis, player_id, *reads, even_if_full=True) as (change, player):
        if subject := change.fields(key).get("external_id"):
            change.write("HSET", key, f"identity:{DEFAULT_PROVIDER}", subject)
            change.write("HDEL", key, "external_id")
        for name in lists:
            for row, number in change.scores(other := f"{key}:other_{name}", 0, -1).items():
                change.write("ZADD", f"{key}:{name}", number, row)
                change.write("ZREM", other, row)
        share_expiry(change, player_id)
    if player:
        app = service.apps.by_id(player.app)
        names = Names(redis, service.now, service.apps, PlayerStore(redis))
        names.put(app.id if app else player.app, player_id, player)


def _rewrite_rows(service: Service, key: str, player_id: str) -> None:
    """An old row of an abandoned game does not say whether that game was dealt."""
    redis, own = service.redis, of_player(player_id)
    for id, stored in redis.fields(key).items():
        summary = summary_in(stored.encode()) if ID.fullmatch(id) else None
        if summary and summary.end_reason == "abandoned" and summary.hand_number is None:
            old, snapshot = row_of(stored.encode()), snapshot_at(redis, prefix(id) + id)
            hand = snapshot and snapshot.table["game"].get("hand")
            new = Row.of(old.version, replace(summary, hand_number=hand["number"] if hand else 0))
            with redis.transaction(even_if_full=True) as change:
                put_row(change, own, id, old, new if snapshot else None)
                if snapshot and not hand:
                    change.write("ZADD", own.undealt, snapshot.table.get("expires_at", "+inf"), id)


def _move_link(service: Service, key: str, app_id: str, kind: str, hashed: str) -> None:
    """If a user has a player under both ids, signing in has given them the former app's."""
    redis, heir = service.redis, _heir_of(service, app_id)
    if kind == "identity" and heir == app_id:
        return
    player_id = redis.text("GET", key) or ""
    if kind == "external":
        fields = redis.fields(of_player(player_id).player)
        subject = fields.get("external_id") or fields.get(f"identity:{DEFAULT_PROVIDER}", "")
        hashed = digest(f"{DEFAULT_PROVIDER} {subject}") if digest(subject) == hashed else ""
    if player_id and hashed:
        link = "SET", key_of(heir, f"identity:{hashed}"), player_id, *["NX"] * (heir == app_id)
        redis.write(*link, even_if_full=True)
    redis.write("DEL", key)


def _name_the_first_season(service: Service, key: str, app_id: str, pool: str) -> None:
    base = key_of(app_id, f"ratings:{pool}")
    for part in ("", "/board", "/settled"):
        old, new = base + part, f"{base}/season:1{part}"
        service.redis.write("RENAME", old, new, only_if=(("EXISTS", old), 1), even_if_full=True)


def _rewrite_rating(service: Service, key: str, app_id: str, name: str, player_id: str) -> None:
    """The second release had no board of settled players. A former app's boards are not shown."""
    redis, pool = service.redis, Pool(service.redis, app_id, name)
    _name_the_first_season(service, key, app_id, name)
    if _heir_of(service, app_id) == app_id:
        is_unranked = redis.read("ZSCORE", key_of(app_id, f"ratings:{name}/unranked"), player_id)
        return pool.set_ranked(player_id, is_ranked=not is_unranked)
    rows = [{"pool": name, **c._asdict(), "at": moment(c.at)} for c in pool.history_of(player_id)]
    with changing(redis, player_id, even_if_full=True) as (change, player):
        games = of_player(player_id).games
        known = msgspec.json.decode(change.read("HGET", games, "former_ratings") or b"[]")
        if player and (new := [row for row in msgspec.to_builtins(rows) if row not in known]):
            change.write("HSET", games, "former_ratings", msgspec.json.encode(known + new))
    return pool.forget(player_id)


def _move_to_the_heir(service: Service, key: str, app_id: str, name: str) -> None:
    """Results keep their places, so a cursor that has passed them does not get them again."""
    redis, heir = service.redis, _heir_of(service, app_id)
    if heir == app_id:
        return
    if name == "results":
        name, rows = "results/rewritten", {}
        for id, (_, result) in redis.read("XRANGE", key, "-", "+"):
            ms, sequence = map(int, id.split(b"-"))
            rows[f"{ms:013}-{sequence + TAKEN_IN:06} {result.decode()}"] = 0.0
    else:
        rows = redis.scores(key, 0, -1) if not name.startswith("names") else {}
    for member, score in rows.items():
        redis.write("ZADD", key_of(heir, name), score, member, even_if_full=True)
    if name.startswith("results"):
        redis.write("PEXPIRE", key_of(heir, name), RESULTS_KEPT_MS)
    redis.write("UNLINK", key)


MIGRATION = Migration(
    "keep each of a player's things in one way",
    decide=_decide,
    rewrite=[
        Step("player:([^:]+)", _rewrite_player),
        Step("player:([^:]+):games", _rewrite_rows),
        Step("app:([^:]+):(external|identity):(.+)", _move_link),
        Step("app:([^:]+):ratings:([a-z_]+)", _name_the_first_season),
        Step("app:([^:]+):ratings:([a-z_]+)/history:(.+)", _rewrite_rating),
        Step(
            "app:([^:]+):(results(?:/seen|/rewritten)?|tournaments/.+|names.*)", _move_to_the_heir
        ),
    ],
)
