"""After Redis is restored from a backup: a game that the archive has as finished is finished."""

import logging
import re
from contextlib import suppress

from ginrummy.api.problems import Refused
from ginrummy.archive.marker import Marker
from ginrummy.archive.reading import Archive
from ginrummy.archive.seats import ArchivedSeats
from ginrummy.players.store import PlayerStore
from ginrummy.service import Service
from ginrummy.store import patrol
from ginrummy.store.errors import retry_on_conflict
from ginrummy.store.greenlets import side_by_side
from ginrummy.tables.storage import keys
from ginrummy.tables.storage.store import TableStore

log = logging.getLogger(__name__)


def catch_up(service: Service, marker: Marker) -> None:
    """Drop each game from Redis that the archive has in a later state."""
    backend = service.backend
    archive = Archive(service, ArchivedSeats(backend, PlayerStore(backend)))
    games = TableStore(backend, service.now, archive)

    def drop_if_outdated(game_id: str) -> bool:
        with suppress(Refused):  # it has gone, or is damaged and has been logged
            return retry_on_conflict(lambda: games.drop_if_outdated(games.table(game_id)))
        return False

    marker.check()
    count = 0
    for names in patrol.walk(backend):
        found = (re.fullmatch(keys.GAME, key.partition("}:")[2]) for key in names)
        count += sum(side_by_side(drop_if_outdated, [match[1] for match in found if match]))
    marker.advance()
    log.warning(
        "Redis was compared with the archive, which had a later state of %d games. "
        "If Redis was restored from a backup, run `gin-rummy check --repair`.",
        count,
    )
