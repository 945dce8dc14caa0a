"""An app's daily figures, by UTC. They are counters, so a day takes the same room for any crowd."""

from contextlib import suppress
from datetime import date, timedelta

from msgspec import Struct

from ginrummy.features.players.keys import of_player
from ginrummy.features.players.store import Player
from ginrummy.platform.apps import App, key_of
from ginrummy.platform.redis.errors import StoreUnavailable
from ginrummy.platform.service import Service
from ginrummy.platform.times import DAY

_RETURNS = {0: "new_players", 1: "returned_after_1_day", 7: "returned_after_7_days"}


class Day(Struct):
    """A `returned` figure counts that day's new players who were active so many days later.

    `players_who_played` had a game that was dealt, or played to its end, on that day.
    """

    date: date
    active_players: int
    players_who_played: int
    new_players: int
    games_finished: int
    rated_games: int
    returned_after_1_day: int
    returned_after_7_days: int


def figures_key(app_id: str | None) -> str:
    """On the slot of the results, so that a game is counted exactly when its result is added."""
    return key_of(app_id, "results/days")


class Figures:
    def __init__(self, service: Service) -> None:
        self._redis, self._now, self._apps = service.redis, service.now, service.apps

    def note_active(self, app: App, player: Player) -> None:
        today, first_day = self._now() // DAY, player.created_at // DAY
        returned = (
            f"{first_day}:{name}" for days, name in _RETURNS.items() if first_day + days == today
        )
        self._count_once(app, player, "active_day", today, f"{today}:active_players", *returned)

    def note_played(self, player: Player, at: int) -> None:
        if app := self._apps.by_id(player.app):
            day = at // DAY
            self._count_once(app, player, "played_day", day, f"{day}:players_who_played")

    def _count_once(self, app: App, player: Player, mark: str, day: int, *figures: str) -> None:
        """If Redis fails between the two steps, the player is left out for that day."""
        if (counted := getattr(player, mark)) >= day:
            return
        own = of_player(player.id).player
        only_if = (("HMGET", own, "name", mark), [player.name, counted or None])
        with suppress(StoreUnavailable):
            if self._redis.write("HSET", own, mark, day, only_if=only_if, losable=True) is not None:
                for figure in figures:
                    self._redis.write("HINCRBY", figures_key(app.id), figure, 1, losable=True)

    def days(self, app: App, count: int) -> list[Day]:
        today, names = self._now() // DAY, Day.__struct_fields__[1:]
        days = range(today, today - count, -1)
        fields = [f"{day}:{name}" for day in days for name in names]
        found = iter(self._redis.read("HMGET", figures_key(app.id), *fields))
        return [
            Day(date(1970, 1, 1) + timedelta(day), *(int(next(found) or 0) for _ in names))
            for day in days
        ]
