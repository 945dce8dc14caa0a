"""The apps file that GIN_APPS names."""

import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeVar

import msgspec
from msgspec import Meta, Struct

from ginrummy.engine.rules import RuleBook
from ginrummy.platform.config import files, values
from ginrummy.platform.config.rule_sets import read_rule_book

T = TypeVar("T")
# The provider whose settings stand in the app's own table. Its subjects are the app's external ids.
DEFAULT_PROVIDER = "default"
DEFAULT_APP = "default"  # of GIN_API_KEYS, and of a service without keys
CHEAP_WIN_CEILING = 1600
EMOTES = ("hello", "good_luck", "well_played", "oops", "thanks", "good_game")


class Webhook(NamedTuple):
    url: str
    secrets: tuple[bytes, ...]


class Provider(NamedTuple):
    """Whose ID tokens sign an app's players in."""

    jwks_url: str
    issuers: tuple[str, ...]
    audiences: tuple[str, ...]


class Fcm(NamedTuple):
    url: str
    account: files.ServiceAccount


@dataclass(frozen=True, repr=False)  # some are secrets
class AppSettings:
    name: str
    stored_as: str  # its first name
    is_retired: bool = False
    keys: tuple[str, ...] = ()
    key_hashes: tuple[str, ...] = ()
    guests: bool = False
    webhook: Webhook | None = None
    webhook_notices: bool = False
    providers: Mapping[str, Provider] = field(default_factory=dict)  # by stored name
    retired_providers: tuple[str, ...] = ()
    banned_words: frozenset[str] = frozenset()
    allowed_names: frozenset[str] = frozenset()
    rule_book: RuleBook = RuleBook()
    fcm: Fcm | None = None
    staff: Mapping[str, str] = field(default_factory=dict)  # keys by name
    player_tournaments: bool = False
    rated_signed_in_only: bool = False
    cheap_win_ceiling: int = CHEAP_WIN_CEILING
    emotes: tuple[str, ...] = EMOTES


_Text = Annotated[str, Meta(min_length=1)]
_Texts = _Text | Annotated[tuple[_Text, ...], Meta(min_length=1)]
_Key = Annotated[str, Meta(pattern=r"^[!-~]([ -~]*[!-~])?\Z")]
_KeyHash = Annotated[str, Meta(pattern=r"^[0-9a-f]{32}\Z")]
_Emote = Annotated[str, Meta(pattern=r"^[a-z0-9_]{1,40}\Z")]
_NAME = "[A-Za-z0-9_-]{1,40}"


class _Url(str):
    __slots__ = ()


class _Secret(bytes):
    pass


class _ProviderTable(Struct, forbid_unknown_fields=True):
    jwks_url: _Url | None = None
    issuer: _Texts = ""
    audience: _Texts = ""
    stored_as: _Text = ""
    retired: bool = False


class _AppTable(_ProviderTable):
    keys: Annotated[tuple[_Key, ...], Meta(min_length=1)] = ()
    key_hashes: tuple[_KeyHash, ...] = ()
    guests: bool = False
    webhook_url: _Url | None = None
    webhook_secrets: Annotated[tuple[_Secret, ...], Meta(min_length=1)] = ()
    webhook_notices: bool = False
    providers: dict[str, Any] = {}
    banned_words: _Text = ""
    allowed_names: _Text = ""
    rules: dict[str, Any] = {}
    default_rules: _Text = "classic"
    fcm_credentials: _Text = ""
    fcm_url: _Url | None = None
    staff: dict[Annotated[str, Meta(min_length=1, max_length=40)], _Key] = {}
    player_tournaments: bool = False
    rated_signed_in_only: bool = False
    cheap_win_ceiling: Annotated[int, Meta(ge=0)] = CHEAP_WIN_CEILING
    emotes: Annotated[tuple[_Emote, ...], Meta(max_length=100)] = EMOTES


_Table = TypeVar("_Table", bound=Struct)
_OF_A_PROVIDER = "jwks_url", "issuer", "audience"


def read_apps(path: str) -> tuple[AppSettings, ...]:
    """Errors name the place, and never quote a key or a secret."""
    try:
        document = tomllib.loads(files.read_text(Path(path)))
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"is not valid TOML: {error}") from None
    tables = document.pop("apps", None)
    if document:
        raise ValueError(f"has {next(iter(document))!r} outside any [apps.NAME] table")
    if not tables or not isinstance(tables, dict):
        raise ValueError("needs an [apps.NAME] table")
    apps = tuple(_app(name, table, Path(path).parent) for name, table in tables.items())
    first_names, owners = dict[str, str](), dict[str, str]()
    for app in apps:
        place = f"at apps.{app.name}"
        if (other := first_names.setdefault(app.stored_as, app.name)) != app.name:
            raise ValueError(f"{place}: is stored as {app.stored_as!r}, like apps.{other}")
        for key in (*app.keys, *app.key_hashes):
            if (other := owners.setdefault(key, app.name)) != app.name:
                raise ValueError(f"{place}.keys: has a key of apps.{other}")
    for app in apps:
        for name, key in app.staff.items():
            if key in owners:
                raise ValueError(f"at apps.{app.name}.staff: the key of {name!r} is used twice")
            owners[key] = app.name
    return apps


def _app(name: str, table: Any, folder: Path) -> AppSettings:
    app, place = _load("apps", name, table, _AppTable), f"apps.{name}"
    if app.retired:
        return AppSettings(name, app.stored_as or name, is_retired=True)
    _check_together(place, table, "webhook_url", "webhook_secrets")
    providers, retired_providers = {}, []
    if table.keys() & _OF_A_PROVIDER:
        providers[DEFAULT_PROVIDER] = _provider(place, table, app)
    for each, given in app.providers.items():
        loaded = _load(f"{place}.providers", each, given, _ProviderTable)
        at, stored_as = f"{place}.providers.{each}", loaded.stored_as or each
        if loaded.retired:
            retired_providers.append(stored_as)
        elif each == DEFAULT_PROVIDER:
            raise ValueError(f"at {at}: this name is kept for {place}.jwks_url")
        elif stored_as in providers:
            raise ValueError(f"at {at}: is stored as {stored_as!r}, like another provider")
        else:
            providers[stored_as] = _provider(at, given, loaded)

    def read(option: str, reader: Callable[[Path], T]) -> T:
        try:
            return reader(folder / table[option])
        except ValueError as error:
            raise ValueError(f"at {place}.{option}: {error}") from None

    account = read("fcm_credentials", files.read_service_account) if app.fcm_credentials else None
    return AppSettings(
        name,
        app.stored_as or name,
        keys=app.keys,
        key_hashes=app.key_hashes,
        guests=app.guests,
        webhook=Webhook(app.webhook_url, app.webhook_secrets) if app.webhook_url else None,
        webhook_notices=app.webhook_notices,
        providers=providers,
        retired_providers=tuple(retired_providers),
        banned_words=read("banned_words", files.read_words) if app.banned_words else frozenset(),
        allowed_names=read("allowed_names", files.read_words) if app.allowed_names else frozenset(),
        rule_book=read_rule_book(place, app.rules, app.default_rules),
        fcm=Fcm(app.fcm_url or "https://fcm.googleapis.com", account) if account else None,
        staff=app.staff,
        player_tournaments=app.player_tournaments,
        rated_signed_in_only=app.rated_signed_in_only,
        cheap_win_ceiling=app.cheap_win_ceiling,
        emotes=tuple(dict.fromkeys(app.emotes)),
    )


def _provider(place: str, table: dict[str, object], loaded: _ProviderTable) -> Provider:
    _check_together(place, table, *_OF_A_PROVIDER, required=True)
    lists = (
        (each,) if isinstance(each, str) else each for each in (loaded.issuer, loaded.audience)
    )
    return Provider(loaded.jwks_url or "", *lists)


def _check_together(
    place: str, table: dict[str, object], *options: str, required: bool = False
) -> None:
    missing = [option for option in options if option not in table]
    if missing and (required or len(missing) < len(options)):
        raise ValueError(f"at {place}.{missing[0]}: is missing; {', '.join(options)} go together")


def _load(within: str, name: str, table: object, kind: type[_Table]) -> _Table:
    """msgspec's message is given with the place first, and in the file's own terms."""
    if not re.fullmatch(_NAME, name) or not isinstance(table, dict):
        allowed = "1 to 40 of A-Z a-z 0-9 _ -"
        raise ValueError(f"at {within}.{name!r}: must be a table named by {allowed}")
    if not re.fullmatch(_NAME, str(table.get("stored_as", name))):
        raise ValueError(f"at {within}.{name}.stored_as: must be the name that it had before")
    try:
        return msgspec.convert(table, kind, dec_hook=_checked)
    except msgspec.ValidationError as error:
        fault, _, place = str(error).removesuffix("`").partition(" - at `$")
    if unknown := re.search("unknown field `(.*)", fault, re.S):
        place = f".{ascii(unknown[1])[1:-1]}"
        fault = f"is not one of {', '.join(kind.__struct_fields__)}"
    fault = re.sub("`str` matching.*0-9a-f.*", "32 hex digits", fault)
    fault = re.sub("`str` matching.*a-z0-9_.*", "1 to 40 of a-z 0-9 _", fault)
    fault = re.sub("`str` matching.*", "printable ASCII, with no space at either end", fault)
    fault = fault.replace("Expected", "must be").replace("`array`", "a list")
    raise ValueError(f"at {within}.{name}{place}: {fault}")


def _checked(kind: type, value: object) -> object:
    check = values.http_url if kind is _Url else values.webhook_secret
    return kind(check(msgspec.convert(value, str)))
