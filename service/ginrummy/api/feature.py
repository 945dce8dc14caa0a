"""What a feature's folder offers to the wiring."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ginrummy.api.routes import Routes
from ginrummy.api.service import Service


class Feature(NamedTuple):
    install: Callable[[Service], None]  # makes its parts, and adds its background work
    routes: Sequence[Routes] = ()
    examples: Callable[[], Mapping[str, object]] = dict  # real replies, by schema name
    webhooks: Mapping[str, type] = {}  # message structs, by type
