"""Reading REDIS_URL. Standard library only, so that settings can be checked before any fork."""

import os
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import parse_qsl, unquote, urlsplit

Topology = Literal["single", "cluster", "sentinel"]

_SCHEMES: dict[str, Topology] = {
    "unix": "single",
    "redis": "single",
    "rediss": "single",
    "redis+cluster": "cluster",
    "rediss+cluster": "cluster",
    "redis+sentinel": "sentinel",
    "rediss+sentinel": "sentinel",
}
_TLS_FILES = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")
_TLS_OPTIONS = (*_TLS_FILES, "ssl_cert_reqs", "ssl_check_hostname")
_YES, _NO = ("true", "yes", "on", "1"), ("false", "no", "off", "0")
_OTHER_OPTIONS = ("db", "max_connections", "password", "sentinel_username", "sentinel_password")


@dataclass(frozen=True)
class RedisAddress:
    topology: Topology
    nodes: tuple[tuple[str, int], ...] = ()
    socket_path: str | None = None
    service: str = ""
    db: int = 0
    max_connections: int | None = None
    tls: dict[str, str | bool] | None = None
    login: dict[str, str] = field(default_factory=dict, repr=False)
    sentinel_login: dict[str, str] = field(default_factory=dict, repr=False)

    def __str__(self) -> str:
        nodes = self.socket_path or ",".join(f"{host}:{port}" for host, port in self.nodes)
        return f"Redis{'' if self.topology == 'single' else ' ' + self.topology} at {nodes}"


def parse_redis_url(url: str) -> RedisAddress:
    """Errors never quote the URL, which may hold a password."""
    scheme, _, rest = url.partition("://")
    if scheme not in _SCHEMES:
        raise ValueError(f"must start with one of {', '.join(s + '://' for s in _SCHEMES)}")
    topology, secure = _SCHEMES[scheme], scheme.startswith("rediss")
    rest, _, query = rest.partition("?")
    authority, slash, path = rest.partition("/")
    user_info, _, hosts = authority.rpartition("@")

    options = dict(parse_qsl(query))
    known = _OTHER_OPTIONS + (_TLS_OPTIONS if secure else ())
    if options.keys() - set(known):
        raise ValueError(f"takes only these options: {', '.join(known)}")
    username, _, password = map(unquote, user_info.partition(":"))
    login = _login(username, password or options.get("password"))
    most = _max_connections(options.get("max_connections"))
    if scheme == "unix":
        if not path:
            raise ValueError("needs the socket's path: unix:///run/redis.sock")
        db = _database(options.get("db", ""))
        return RedisAddress(
            topology, socket_path=unquote(slash + path), db=db, max_connections=most, login=login
        )

    service = ""
    if topology == "sentinel":
        service, _, path = path.partition("/")
        if not service:
            raise ValueError("needs the monitored name: redis+sentinel://host:26379/name")
    default_port = 26379 if topology == "sentinel" else 6379
    nodes = tuple(_node(host, default_port) for host in hosts.split(","))
    db = _database(path or options.get("db", ""))
    if topology == "single" and len(nodes) > 1:
        raise ValueError("names several hosts, which needs redis+cluster:// or redis+sentinel://")
    if topology == "cluster" and db:
        raise ValueError("names a database, and a cluster has only database 0")
    return RedisAddress(
        topology,
        nodes,
        service=unquote(service),
        db=db,
        max_connections=most,
        tls=_tls(options) if secure else None,
        login=login,
        sentinel_login=_login(options.get("sentinel_username"), options.get("sentinel_password")),
    )


def check_tls_files(address: RedisAddress) -> None:
    """A wrong path would otherwise show only as a Redis that never answers."""
    for option, path in (address.tls or {}).items():
        if option in _TLS_FILES:
            if not (os.path.isfile(path) and os.access(path, os.R_OK)):
                raise ValueError(f"has an {option} that is not a readable file")
            with open(path, "rb") as file:
                if b"-----BEGIN " not in file.read():
                    raise ValueError(f"has an {option} that is not in PEM format")


def _tls(options: dict[str, str]) -> dict[str, str | bool]:
    tls: dict[str, str | bool] = {key: options[key] for key in _TLS_FILES if key in options}
    if "ssl_keyfile" in tls and "ssl_certfile" not in tls:
        raise ValueError("has an ssl_keyfile, which needs an ssl_certfile")
    if required := options.get("ssl_cert_reqs", "").lower().removeprefix("cert_"):
        if required not in ("required", "optional", "none"):
            raise ValueError("has an ssl_cert_reqs that is not required, optional or none")
        tls["ssl_cert_reqs"] = required
    if check := options.get("ssl_check_hostname", "").lower():
        if check not in _YES + _NO:
            raise ValueError("has an ssl_check_hostname that is not true or false")
        if check in _YES and required == "none":
            raise ValueError("has ssl_check_hostname on, which needs a certificate check")
        tls["ssl_check_hostname"] = check in _YES
    return tls


def _max_connections(text: str | None) -> int | None:
    if text is not None and not (text.isdecimal() and int(text) >= 2):
        raise ValueError("has a max_connections that is not a number from 2 up")
    return None if text is None else int(text)


def _login(username: str | None, password: str | None) -> dict[str, str]:
    return {key: text for key, text in (("username", username), ("password", password)) if text}


def _node(text: str, default_port: int) -> tuple[str, int]:
    try:
        parts = urlsplit("//" + text)
        if parts.hostname:
            return parts.hostname, parts.port or default_port
    except ValueError:
        pass
    raise ValueError("needs host or host:port (percent-encode / ? and @ in a password)")


def _database(text: str) -> int:
    if text and not text.isdecimal():
        raise ValueError("has a database that is not a number")
    return int(text or 0)
