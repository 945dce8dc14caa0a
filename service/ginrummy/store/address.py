"""Reading REDIS_URL. Standard library only, so that settings can be checked before any fork."""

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
_TLS_OPTIONS = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile", "ssl_cert_reqs")
_OTHER_OPTIONS = ("db", "password", "sentinel_username", "sentinel_password")


@dataclass(frozen=True)
class RedisAddress:
    topology: Topology
    nodes: tuple[tuple[str, int], ...] = ()
    socket_path: str | None = None
    service: str = ""
    db: int = 0
    tls: dict[str, str] | None = None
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
    if scheme == "unix":
        if not path:
            raise ValueError("needs the socket's path: unix:///run/redis.sock")
        db = _database(options.get("db", ""))
        return RedisAddress(topology, socket_path=unquote(slash + path), db=db, login=login)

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
        tls={key: options[key] for key in _TLS_OPTIONS if key in options} if secure else None,
        login=login,
        sentinel_login=_login(options.get("sentinel_username"), options.get("sentinel_password")),
    )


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
