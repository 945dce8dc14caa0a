"""What this feature declares. Without an archive it does no work."""

from collections.abc import Sequence

from ginrummy.features.archive.archiving import Archiver
from ginrummy.features.archive.marker import ARCHIVED_TO
from ginrummy.features.archive.reading import Archive
from ginrummy.features.archive.seats import KEYS, ArchivedSeats
from ginrummy.features.feature import Feature, PersonalData
from ginrummy.features.news import Follower
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.storage import keys
from ginrummy.platform.redis.patrol import Mender


def seats_data(seats: ArchivedSeats) -> PersonalData:
    return PersonalData("archived_seats", KEYS, seats.export, seats.forget)


def archive_feature(tables: Tables, archive: Archive, followers: Sequence[Follower]) -> Feature:
    own_keys = f"{keys.ARCHIVING}|{keys.GAME}:deleted|{ARCHIVED_TO}"
    if archive.shelf is None:
        return Feature(other_keys=own_keys)
    mover = Archiver(tables, archive, archive.shelf, followers)
    return Feature(
        other_keys=own_keys,
        menders=[Mender(keys.GAME, mover.mend), Mender(KEYS, archive.seats.mend)],
        web_work=[mover.work()],
    )
