"""The audit log: what each staff key has done. It holds ids, and no player's name."""

import secrets

import msgspec
from flask import request
from msgspec import Struct

from ginrummy.platform.apps import App, key_of
from ginrummy.platform.http.gate import calling_staff, gate
from ginrummy.platform.http.requests.idempotency import idempotency_key
from ginrummy.platform.http.requests.paging import cursor_of, position_of
from ginrummy.platform.redis.errors import retry_on_conflict
from ginrummy.platform.times import DAY, Moment, moment
from ginrummy.platform.tokens import digest

KEYS = "app:[^:]+:audit(/latest:.+)?"
HEADER = "AuditedIdempotencyKey"
KEPT_MS = 730 * DAY
REPEAT_SECONDS = 86400
MOST_ROWS_READ = 2000  # for one page with a filter


class AuditEntry(Struct):
    """`by` is the key's name, and `subject` an id. Show `reason` as text."""

    at: Moment
    by: str
    action: str
    subject: str
    reason: str
    details: dict[str, str]


def record(action: str, subject: str, reason: str, *, once: bool = False, **details: str) -> None:
    """Before a sanction, so that no failure can leave one without its entry.

    A repeat adds no entry. It is known by its idempotency key, or the act is done only `once`.
    """
    (app, name), service = calling_staff(), gate().service
    entry = AuditEntry(moment(service.now()), name, action, subject, reason, details)
    key = idempotency_key() or secrets.token_hex(8)
    asked = "once" if once else digest(f"{name} {key} {request.path}")
    _add(app, entry, asked, action if once else digest(f"{action} {reason} {details}"))


@retry_on_conflict
def _add(app: App, entry: AuditEntry, asked: str, act: str) -> None:
    """Only the latest request counts, so that an old key cannot hide a change that undoes it."""
    log, latest = _key(app), key_of(app.id, f"audit/latest:{digest(entry.subject)}")
    with gate().service.redis.transaction(log) as change:
        if (known := change.fields(latest)).get("request") != asked:
            change.write("DEL", latest)
        elif act in known:
            return
        now, last = gate().service.now(), change.read("ZRANGE", log, -1, -1)
        place = max(now, int(last[0][:13]) + 1 if last else 0)  # so that entries keep their order
        row = f"{place:013d}{secrets.token_hex(2)} ".encode() + msgspec.json.encode(entry)
        change.write("ZADD", log, 0, row)
        change.write("ZREMRANGEBYLEX", log, "-", f"({now - KEPT_MS:013d}")
        change.write("HSET", latest, "request", asked, act, "")
        change.write("EXPIRE", latest, REPEAT_SECONDS)


def page(
    app: App, limit: int, cursor: str | None, action: str | None, subject: str | None
) -> tuple[list[AuditEntry], str | None]:
    """The entries, and the next cursor."""
    before = position_of(cursor, "[0-9a-f]{17}")
    most = MOST_ROWS_READ if action or subject else limit
    rows = gate().service.redis.following(_key(app), before, most + 1, rev=True)
    entries, read = list[AuditEntry](), 0
    while read < min(len(rows), most) and len(entries) < limit:
        entry = msgspec.json.decode(rows[read][18:], type=AuditEntry)
        read += 1
        if action in (None, entry.action) and subject in (None, entry.subject):
            entries.append(entry)
    return entries, cursor_of(rows[read - 1][:17]) if read < len(rows) else None


def _key(app: App) -> str:
    return key_of(app.id, "audit")
