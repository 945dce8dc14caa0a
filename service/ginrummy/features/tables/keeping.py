"""How long a game is kept, and where."""

from ginrummy.features.tables.table import Table
from ginrummy.platform.config import Settings
from ginrummy.platform.times import DAY, SECOND

USUAL_LIFE_MS = 30 * DAY


def is_kept(settings: Settings, table: Table) -> bool:
    """Whether it stays until it is deleted: in the archive if there is one, or else in Redis."""
    if not table.has_history:
        return False
    return bool(settings.archive) or (settings.game_ttl is None and table.has_players)


def goes_to_the_archive(settings: Settings, table: Table) -> bool:
    return is_kept(settings, table) and settings.archive_address is not None


def life_ms(settings: Settings) -> int:
    """Of a game that is not kept, after its last change. 0 is for ever."""
    return USUAL_LIFE_MS if settings.game_ttl is None else settings.game_ttl * SECOND
