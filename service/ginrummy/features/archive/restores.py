"""After Redis is restored from a backup: a game that the archive has as finished is finished."""

import logging
from contextlib import suppress

from ginrummy.features.archive.marker import Marker
from ginrummy.features.archive.reading import Archive
from ginrummy.features.archive.seats import ArchivedSeats
from ginrummy.features.players.store import PlayerStore
from ginrummy.features.tables.storage import keys
from ginrummy.features.tables.storage.store import TableStore
from ginrummy.platform.greenlets import parallel_map
from ginrummy.platform.http.problems import Refused
from ginrummy.platform.redis import scan
from ginrummy.platform.redis.errors import retry_on_conflict
from ginrummy.platform.service import Service

log = logging.getLogger(__name__)


def catch_up(service: Service, marker: Marker) -> None:
    """Drop each game from Redis that the archive has in a later state."""
    redis = service.redis
    archive = Archive(service, ArchivedSeats(redis, PlayerStore(redis)))
    games = TableStore(redis, service.now, archive)

    @retry_on_conflict
    def drop_if_outdated(game_id: str) -> bool:
        with suppress(Refused):  # it has gone, or is damaged and has been logged
            return games.drop_if_outdated(games.table(game_id))
        return False

    marker.check()
    count = 0
    for names in scan.walk(redis):
        ids = [id for _, id in scan.matches(keys.GAME, names)]
        count += sum(parallel_map(drop_if_outdated, ids))
    marker.advance()
    log.warning(
        "Redis was compared with the archive, which had a later state of %d games. "
        "If Redis was restored from a backup, run `gin-rummy check --repair`.",
        count,
    )
