"""The apps file that GIN_APPS names."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ginrummy.config import values


class Webhook(NamedTuple):
    url: str
    secrets: tuple[bytes, ...]


class Provider(NamedTuple):
    """Whose ID tokens sign an app's players in."""

    jwks_url: str
    issuer: str
    audience: str


@dataclass(frozen=True)
class AppSettings:
    name: str
    keys: tuple[str, ...] = field(default=(), repr=False)
    guests: bool = False
    webhook: Webhook | None = field(default=None, repr=False)
    provider: Provider | None = None


def _key(text: str) -> str:
    if not re.fullmatch("[!-~]([ -~]*[!-~])?", text):
        raise ValueError("must be printable ASCII, with no space at either end")
    return text


def _not_empty(text: str) -> str:
    if not text:
        raise ValueError("must not be empty")
    return text


# Each field's type, and what checks a value or, for a list, each item.
_FIELDS: dict[str, tuple[type, Callable[[Any], object]]] = {
    "keys": (list, _key),
    "guests": (bool, bool),
    "webhook_url": (str, values.http_url),
    "webhook_secrets": (list, values.webhook_secret),
    "jwks_url": (str, values.http_url),
    "issuer": (str, _not_empty),
    "audience": (str, _not_empty),
}
_TYPE_NAMES = {list: "a list of one or more strings", bool: "true or false", str: "a string"}


def read_apps(path: str) -> tuple[AppSettings, ...]:
    """Errors name the place, and never quote a key or a secret."""
    try:
        with open(path, encoding="utf-8-sig") as file:
            document = tomllib.loads(file.read())
    except OSError as error:
        raise ValueError(f"cannot be read: {path!r}: {error.strerror}") from None
    except ValueError as error:
        raise ValueError(f"is not valid UTF-8 TOML: {error}") from None
    tables = document.pop("apps", None)
    if document:
        raise ValueError(f"has {next(iter(document))!r} outside any [apps.NAME] table")
    if not tables or not isinstance(tables, dict):
        raise ValueError("needs an [apps.NAME] table")
    apps = tuple(_app(name, table) for name, table in tables.items())
    owners: dict[str, str] = {}
    for app in apps:
        for key in app.keys:
            if (other := owners.setdefault(key, app.name)) != app.name:
                raise ValueError(f"at apps.{app.name}.keys: has a key of apps.{other}")
    return apps


def _app(name: str, table: object) -> AppSettings:
    if not re.fullmatch("[A-Za-z0-9_-]{1,40}", name) or not isinstance(table, dict):
        raise ValueError(f"at apps.{name!r}: must be a table named by 1 to 40 of A-Z a-z 0-9 _ -")
    given: dict[str, Any] = {}
    for option, value in table.items():
        try:
            given[option] = _value(option, value)
        except ValueError as error:
            raise ValueError(f"at apps.{name}.{ascii(option)[1:-1]}: {error}") from None

    def all_or_none(*options: str) -> list[Any]:
        missing = [option for option in options if option not in given]
        if 0 < len(missing) < len(options):
            together = ", ".join(options)
            raise ValueError(f"at apps.{name}.{missing[0]}: is missing; {together} go together")
        return [] if missing else [given[option] for option in options]

    webhook = all_or_none("webhook_url", "webhook_secrets")
    provider = all_or_none(*Provider._fields)
    return AppSettings(
        name,
        given.get("keys", ()),
        given.get("guests", False),
        Webhook(*webhook) if webhook else None,
        Provider(*provider) if provider else None,
    )


def _value(option: str, value: object) -> object:
    if option not in _FIELDS:
        raise ValueError(f"is not one of {', '.join(_FIELDS)}")
    kind, check = _FIELDS[option]
    is_bad_list = isinstance(value, list) and {*map(type, value)} != {str}
    if type(value) is not kind or is_bad_list:
        raise ValueError(f"must be {_TYPE_NAMES[kind]}")
    return tuple(map(check, value)) if isinstance(value, list) else check(value)
