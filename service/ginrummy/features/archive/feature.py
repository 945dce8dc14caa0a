"""What this feature declares. Without an archive it does no work."""

from ginrummy.features.archive.archiving import Archiver
from ginrummy.features.archive.marker import ARCHIVED_TO
from ginrummy.features.archive.reading import Archive
from ginrummy.features.archive.seats import KEYS, ArchivedSeats
from ginrummy.features.feature import Feature, PersonalData
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.ends import Ends
from ginrummy.features.tables.storage import keys
from ginrummy.platform.jobs.reconciler import Rule


def seats_data(seats: ArchivedSeats) -> PersonalData:
    return PersonalData("archived_seats", KEYS, seats.export, seats.forget)


def archive_feature(tables: Tables, archive: Archive, ends: Ends) -> Feature:
    own_keys = f"{keys.ARCHIVING}|{keys.GAME}:deleted|{ARCHIVED_TO}"
    if archive.shelf is None:
        return Feature(other_keys=own_keys)
    archiver = Archiver(tables, archive, archive.shelf, ends)
    return Feature(
        other_keys=own_keys,
        rules=[tables.rule(archiver.reconcile), Rule(KEYS, archive.seats.reconcile)],
        web_jobs=[archiver.jobs],
    )
