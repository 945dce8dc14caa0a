"""The store's header: one hash with its schema version, and what its data depends on."""

from ginrummy.store import keys
from ginrummy.store.backend import Backend
from ginrummy.store.pipeline import Argument
from ginrummy.store.scripts import Script

NAME = "store"
KEY = keys.of_every_shard(NAME)[0]
_NOTE = Script(__package__, "note", even_if_full=True)


def read(backend: Backend) -> dict[str, str]:
    texts = map(bytes.decode, backend.command("HGETALL", KEY))
    return dict(zip(texts, texts, strict=True))


def get(backend: Backend, field: str) -> str | None:
    return str((backend.command("HGET", KEY, field) or b"").decode()) or None


def put(backend: Backend, field: str, value: Argument) -> None:
    backend.run(_NOTE, [KEY], field, value, durable=True)


def drop(backend: Backend, field: str) -> None:
    backend.command("HDEL", KEY, field, durable=True)
