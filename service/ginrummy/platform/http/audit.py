"""The audit log: what each staff key has done. It holds ids, and no player's name."""

import secrets

import msgspec
from flask import request
from msgspec import Struct

from ginrummy.platform.apps import App, key_of
from ginrummy.platform.http.gate import calling_staff, gate
from ginrummy.platform.http.requests.idempotency import idempotency_key
from ginrummy.platform.http.requests.paging import cursor_of, position_of
from ginrummy.platform.redis.scripts import Script
from ginrummy.platform.times import DAY, Moment, moment
from ginrummy.platform.tokens import digest

KEYS = "app:[^:]+:audit(/latest:.+)?"
HEADERS = ["AuditedIdempotencyKey"]
KEPT_MS = 730 * DAY
REPEAT_SECONDS = 86400

_ADD = Script(__package__, "audit")


class AuditEntry(Struct):
    """`by` is the key's name, and `subject` an id. Show `reason` as text."""

    at: Moment
    by: str
    action: str
    subject: str
    reason: str
    details: dict[str, str]


class AuditLog(Struct):
    entries: list[AuditEntry]
    next_cursor: str | None


def record(action: str, subject: str, reason: str, *, once: bool = False, **details: str) -> None:
    """Before a sanction, so that no failure can leave one without its entry.

    A repeat adds no entry. It is known by its idempotency key, or the act is done only `once`.
    """
    (app, name), service = calling_staff(), gate().service
    entry = AuditEntry(moment(service.now()), name, action, subject, reason, details)
    key = idempotency_key() or secrets.token_hex(8)
    service.redis.call(
        _ADD,
        {"log": _key(app), "latest": key_of(app.id, f"audit/latest:{digest(subject)}")},
        request="once" if once else digest(f"{name} {key} {request.path}"),
        act=action if once else digest(f"{action} {reason} {details}"),
        row=b"%s %s" % (secrets.token_hex(2).encode(), msgspec.json.encode(entry)),
        now=service.now(),
        kept_ms=KEPT_MS,
        repeat_seconds=REPEAT_SECONDS,
        durable=True,
    )


def page(app: App, limit: int, cursor: str | None) -> AuditLog:
    before = position_of(cursor, "[0-9a-f]{17}")
    span = f"({before}" if before else "+", "-", "BYLEX", "REV", "LIMIT", 0, limit + 1
    rows = gate().service.redis.command("ZRANGE", _key(app), *span)
    entries = [msgspec.json.decode(row[18:], type=AuditEntry) for row in rows[:limit]]
    return AuditLog(
        entries, cursor_of(rows[limit - 1][:17].decode()) if len(rows) > limit else None
    )


def _key(app: App) -> str:
    return key_of(app.id, "audit")
