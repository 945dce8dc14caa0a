"""What this feature declares. Without an archive it does no work."""

from collections.abc import Sequence

from ginrummy.archive.marker import ARCHIVED_TO
from ginrummy.archive.moving import Mover
from ginrummy.archive.reading import Archive
from ginrummy.archive.seats import KEYS, ArchivedSeats
from ginrummy.feature import Feature, PersonalData
from ginrummy.news import Follower
from ginrummy.store.patrol import Mender
from ginrummy.tables.context import Tables
from ginrummy.tables.storage import keys


def seats_data(seats: ArchivedSeats) -> PersonalData:
    return PersonalData("archived_seats", KEYS, seats.export, seats.forget)


def archive_feature(tables: Tables, archive: Archive, followers: Sequence[Follower]) -> Feature:
    own_keys = f"{keys.ARCHIVING}|{keys.GAME}:deleted|{ARCHIVED_TO}"
    if archive.shelf is None:
        return Feature(other_keys=own_keys)
    mover = Mover(tables, archive, archive.shelf, followers)
    return Feature(
        other_keys=own_keys,
        menders=[Mender(keys.GAME, mover.mend), Mender(KEYS, archive.seats.mend)],
        web_work=[mover.work()],
    )
