"""What use cases return."""

from collections.abc import Sequence
from typing import NamedTuple

from ginrummy.store.games import Logged
from ginrummy.store.table import Table


class Seen(NamedTuple):
    """A table and some of its log, not yet filtered for the viewer `seat` (None: the public)."""

    table: Table
    seat: int | None
    log: Sequence[Logged] = ()
    replayed: bool = False
