"""An app's daily figures, by UTC. They are counters, so a day takes the same room for any crowd."""

from contextlib import suppress
from datetime import date, timedelta

from msgspec import Struct

from ginrummy.features.players.keys import of_player
from ginrummy.features.players.store import Player
from ginrummy.platform.apps import App, key_of
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.errors import StoreUnavailable
from ginrummy.platform.times import DAY, Now

_RETURNS = {0: "new_players", 1: "returned_after_1_day", 7: "returned_after_7_days"}


class Day(Struct):
    """A `returned` figure counts that day's new players who were active so many days later."""

    date: date
    active_players: int
    new_players: int
    games_finished: int
    rated_games: int
    returned_after_1_day: int
    returned_after_7_days: int


def figures_key(app_id: str | None) -> str:
    """On the slot of the results, so that a game is counted exactly when its result is added."""
    return key_of(app_id, "results/days")


class Figures:
    def __init__(self, redis: Redis, now: Now) -> None:
        self._redis, self._now = redis, now

    def note_active(self, app: App, player: Player) -> None:
        """If Redis fails between the two steps, the player is left out for that day."""
        today, first_day, key = self._now() // DAY, player.created_at // DAY, figures_key(app.id)
        if player.active_day >= today:
            return
        own = of_player(player.id).player
        only_if = (("HMGET", own, "name", "active_day"), [player.name, player.active_day or None])
        mark = "HSET", own, "active_day", today
        with suppress(StoreUnavailable):
            if self._redis.write_together(mark, only_if=only_if, losable=True):
                self._redis.write("HINCRBY", key, f"{today}:active_players", 1, losable=True)
                if figure := _RETURNS.get(today - first_day):
                    self._redis.write("HINCRBY", key, f"{first_day}:{figure}", 1, losable=True)

    def days(self, app: App, count: int) -> list[Day]:
        today, names = self._now() // DAY, Day.__struct_fields__[1:]
        days = range(today, today - count, -1)
        fields = [f"{day}:{name}" for day in days for name in names]
        found = iter(self._redis.read("HMGET", figures_key(app.id), *fields))
        return [
            Day(date(1970, 1, 1) + timedelta(day), *(int(next(found) or 0) for _ in names))
            for day in days
        ]
