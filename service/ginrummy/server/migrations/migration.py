"""What a migration declares."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from ginrummy.platform.service import Service


class Step(NamedTuple):
    """`pattern` is for a key without its shard. `visit` gets the service, the key and the groups.

    A key may be visited more than once. What a visit returns is added to the findings.
    """

    pattern: str
    visit: Callable[..., Iterable[str] | None]


class Migration(NamedTuple):
    """The survey only reads, so a store that `decide` refuses is left as it was."""

    title: str
    rewrite: Sequence[Step]
    survey: Sequence[Step] = ()
    decide: Callable[[Service, set[str]], Mapping[str, str]] = lambda *_: {}  # header fields


def dropping(pattern: str) -> Step:
    def drop(service: Service, key: str, *groups: str) -> None:
        service.redis.write("UNLINK", key)

    return Step(pattern, drop)
