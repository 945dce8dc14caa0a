"""Bans, renames and unranking.

Each is a field of the player. A job then brings everything else into line with those fields, and
comes back when a ban ends. So a failure at any step only delays it.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from ginrummy.features.players.context import Players
from ginrummy.features.players.store import Player
from ginrummy.features.ratings.counting import Ratings
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.play import managing
from ginrummy.platform.apps import App
from ginrummy.platform.greenlets import parallel_map
from ginrummy.platform.redis.errors import StoreUnavailable
from ginrummy.platform.times import DAY, FOREVER, SECOND

NAME_LOCKED_MS = 30 * DAY
GAMES_AT_ONCE = 100
LOOK_AGAIN_MS = 6 * SECOND  # by then no worker lets a banned player begin anything


@dataclass
class Sanctions:
    _players: Players
    _tables: Tables
    _ratings: Ratings
    _in_tournaments: Callable[[Player], None]
    _forget_seat_names: Callable[[App, str], None]

    def __post_init__(self) -> None:
        self._now, queue = self._tables.now, self._tables.service.queue
        self.jobs = queue("sanctions", lambda job: self._reconcile(job.subject), at_once=1)

    def apply(
        self, app: App, player: Player, name: str | None, until: int | None, unranked: bool | None
    ) -> None:
        """None leaves a thing as it is. `until` is a ban's end, and 0 lifts the ban."""
        fields: dict[str, str] = {}
        if name is not None:
            locked_until = str(self._now() + NAME_LOCKED_MS)
            fields = player.renamed(name)
            fields |= {"name_locked_until": locked_until, "renaming_after": ""}
        if unranked is not None:
            fields["unranked"] = str(int(unranked))
        self.jobs.add(player.id, self._now() + LOOK_AGAIN_MS)
        if until is not None:
            fields["banned_until"] = str(until)
            if until:
                self._players.bans.ban(app, player.id, player.identities, until)
            else:
                self._players.bans.lift(app, player.id)
        self._players.store.change(player.id, fields)
        with suppress(StoreUnavailable):
            self._players.sessions.announce_change(player.id)
            if again := self._reconcile(player.id):
                self.jobs.add(player.id, again)

    def _reconcile(self, player_id: str) -> int | None:
        """Return when to look again, if ever."""
        players, player = self._players, self._players.store.find(player_id)
        if player is None or (app := players.service.apps.by_id(player.app)) is None:
            return None
        is_banned = player.banned_until > self._now()
        self._ratings.set_ranked(app, player, is_ranked=player.is_ranked(self._now()))
        self._in_tournaments(player)
        for status in ("playing", "waiting") if is_banned else ():
            ids = [each.game_id for each in players.lists.positions(player_id, status, "", 1000)]
            parallel_map(partial(managing.resign_player, self._tables, player_id=player_id), ids)
        if player.renaming_after is not None and self._rename_in_more_games(app, player):
            return self._now()
        return player.banned_until if is_banned and player.banned_until != FOREVER else None

    def _rename_in_more_games(self, app: App, player: Player) -> bool:
        """The oldest first, since a game that changes moves to the end of the list."""
        players = self._players
        players.names.update(app, player.id)
        after = player.renaming_after or ""
        positions = players.lists.positions(player.id, None, after, GAMES_AT_ONCE)
        self._forget_seat_names(app, player.id)  # for a game that comes back from the archive now
        rename = partial(
            managing.rename_player, self._tables, player_id=player.id, name=player.name
        )
        parallel_map(rename, [each.game_id for each in positions])
        self._forget_seat_names(app, player.id)  # and for one that has just moved there
        if (now := players.store.find(player.id)) and now.name != player.name:
            return True  # renamed again meanwhile, which has started afresh
        if len(positions) < GAMES_AT_ONCE:
            players.store.drop(player.id, "renaming_after")
            return False
        players.store.change(player.id, {"renaming_after": str(positions[-1])})
        return True
