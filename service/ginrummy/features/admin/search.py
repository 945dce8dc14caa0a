"""Finding a player from whatever a ticket says."""

from contextlib import suppress

from ginrummy.features.admin.context import Admin
from ginrummy.features.admin.replies import FoundPlayers, found_player
from ginrummy.features.players.accounts import Subject
from ginrummy.features.players.context import Players
from ginrummy.features.players.names import folded, rows_of
from ginrummy.features.players.store import Player
from ginrummy.features.tables.errors import GameNotFound
from ginrummy.platform.apps import App
from ginrummy.platform.config.apps import DEFAULT_PROVIDER
from ginrummy.platform.http.requests.paging import cursor_of, position_of
from ginrummy.platform.tokens import ID

ROWS_AT_ONCE, MOST_ROWS_READ = 100, 2000  # for one page


def search(admin: Admin, app: App, text: str, limit: int, cursor: str | None) -> FoundPlayers:
    """Whole ids and codes come first, and then those with a word in their name that starts so."""
    players, exact = admin.players, _exact_matches(admin, app, text)
    after = (position_of(cursor, "[^\0]*\0[a-z2-7]{20}") or "").encode()
    known = players.store.find_all([] if cursor else exact)
    found = [known[id] for id in exact if id in known and app.owns(known[id].app)]
    named, last = _by_name(players, app, folded(text).encode(), after, limit)
    found += (player for player in named if player.id not in exact)
    now = players.service.now()
    return FoundPlayers([found_player(each, now) for each in found], last and cursor_of(last))


def _by_name(
    players: Players, app: App, start: bytes, after: bytes, limit: int
) -> tuple[list[Player], str | None]:
    """Also the row to go on from, if any. A player counts at the first of their rows that fits."""
    found: list[Player] = []
    for _ in range(MOST_ROWS_READ // ROWS_AT_ONCE):
        rows = players.names.starting_with(app, start, after, ROWS_AT_ONCE)
        known = players.store.find_all(row[-20:].decode() for row in rows)
        for row in rows:
            player = known.get(row[-20:].decode())
            if player and row == next((r for r in rows_of(player) if r.startswith(start)), None):
                if len(found) == limit:
                    return found, after.decode()
                found.append(player)
            after = row
        if len(rows) < ROWS_AT_ONCE:
            return found, None
    return found, after.decode()


def _exact_matches(admin: Admin, app: App, text: str) -> list[str]:
    """A game's id gives its players."""
    players = admin.players
    if not (trimmed := text.strip()):
        return []
    by_id = players.store.find(trimmed.lower())
    subjects = (Subject(DEFAULT_PROVIDER, each) for each in dict.fromkeys((text, trimmed)))
    ids = [by_id.id if by_id else None, players.accounts.holder_of_friend_code(trimmed)]
    ids += (players.accounts.holder_of(app, subject) for subject in subjects)
    if by_id is None and ID.fullmatch(trimmed.lower()):
        with suppress(GameNotFound):
            ids += (seat.player_id for seat in admin.tables.store.find(trimmed.lower()).seats)
    return list(dict.fromkeys(filter(None, ids)))
