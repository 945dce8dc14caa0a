"""A party is whoever a share is counted for: an app's backend, or else one network address.

Tokens do not count, because new guests cost nothing.
"""

from contextvars import ContextVar
from functools import lru_cache
from hashlib import sha256
from ipaddress import IPv6Address, ip_address
from typing import NamedTuple


class Party(NamedTuple):
    name: str  # a hash, so that no address is stored
    is_app: bool = False


# Whose request this is. Background work has none.
current: ContextVar[Party | None] = ContextVar("party", default=None)


def of_app(name: str) -> Party:
    return Party(_hashed(f"app {name}"), is_app=True)


@lru_cache(maxsize=16384)
def of_address(address: str) -> Party:
    """An IPv6 subscriber has a whole /64 to send from."""
    # Some load balancers add the port: 192.0.2.1:50123, or [2001:db8::1]:50123.
    if address.startswith("["):
        address = address[1:].partition("]")[0]
    elif address.count(":") == 1:
        address = address.partition(":")[0]
    try:
        parsed = ip_address(address)
    except ValueError:
        parsed = None
    if isinstance(parsed, IPv6Address):
        address = str(parsed.ipv4_mapped or int(parsed) >> 64)
    return Party(_hashed(address))


def _hashed(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:32]
