"""Finding a player from whatever a ticket says."""

from ginrummy.features.admin.replies import FoundPlayers, found_player
from ginrummy.features.players.accounts import Subject
from ginrummy.features.players.context import Players
from ginrummy.features.players.names import folded
from ginrummy.platform.apps import App
from ginrummy.platform.config.apps import DEFAULT_PROVIDER
from ginrummy.platform.http.requests.paging import cursor_of, position_of


def search(players: Players, app: App, text: str, limit: int, cursor: str | None) -> FoundPlayers:
    """Whole ids and codes come first, and then the names that start so."""
    after, exact = (
        position_of(cursor, "[^\0]*\0[a-z2-7]{20}") or "",
        _exact_matches(players, app, text),
    )
    rows = [
        row.decode() for row in players.names.starting_with(app, text, after.encode(), limit + 1)
    ]
    named = [row[-20:] for row in rows[:limit] if row[-20:] not in exact]
    ids = named if cursor else [*exact, *named]
    known, now = players.store.find_all(ids), players.service.now()
    found = [
        found_player(player, now)
        for player in filter(None, map(known.get, ids))
        if app.owns(player.app)
        and (player.id in exact or folded(player.name).startswith(folded(text)))
    ]
    return FoundPlayers(found, cursor_of(rows[limit - 1]) if len(rows) > limit else None)


def _exact_matches(players: Players, app: App, text: str) -> list[str]:
    if not (trimmed := text.strip()):
        return []
    by_id = players.store.find(trimmed.lower())
    subjects = (Subject(DEFAULT_PROVIDER, each) for each in dict.fromkeys((text, trimmed)))
    ids = [by_id.id if by_id else None, players.accounts.holder_of_friend_code(trimmed)]
    ids += (players.accounts.holder_of(app, subject) for subject in subjects)
    return list(dict.fromkeys(filter(None, ids)))
