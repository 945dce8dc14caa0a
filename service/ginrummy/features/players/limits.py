"""Whom a player may sit down with, and how many games and challenges they may have."""

from collections.abc import Sequence
from typing import Protocol

from ginrummy.features.players.keys import challenges_key, of_player
from ginrummy.features.players.store import Player, PlayerStore
from ginrummy.features.players.summary import summary_in
from ginrummy.features.tables.table import Seat
from ginrummy.messages import Message
from ginrummy.platform.apps import App
from ginrummy.platform.http.callers import Identity, banned
from ginrummy.platform.http.gate import count_for_crowded
from ginrummy.platform.http.problems import Refused
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.errors import retry_on_conflict
from ginrummy.platform.times import DAY, FOREVER, Now

MOST_OPEN_GAMES = 200
MOST_CHALLENGES_SENT = 50
MOST_CHALLENGES_TO_ONE = 10  # that are open, or that came to nothing in the last day
CROWDED_FROM = 200  # challenges to answer


class Relation(Protocol):
    @property
    def are_friends(self) -> bool: ...

    @property
    def blocked_by(self) -> tuple[str, ...]: ...


class Relations(Protocol):
    def between(self, player_id: str, other_id: str) -> Relation: ...


def check_not_blocked(relation: Relation, player_id: str) -> None:
    """One who is blocked is told no more than if the other accepted nobody."""
    if relation.blocked_by:
        is_own = player_id in relation.blocked_by
        raise Refused("not_accepting", Message("you_have_blocked" if is_own else "not_accepting"))


def accepts_challenges(player: Player, relation: Relation) -> bool:
    return player.challenges in ("everyone", relation.are_friends and "friends")


def may_be_rated(app: App, player: Player) -> bool:
    return not (app.settings.rated_signed_in_only and player.is_guest)


def seat_of_player(player: Player) -> Seat:
    return Seat(player.name, player_id=player.id, avatar=player.avatar, automated=player.automated)


class Limits:
    def __init__(self, redis: Redis, now: Now, players: PlayerStore, relations: Relations) -> None:
        self._relations = relations
        self._redis, self._now, self._players = redis, now, players

    def seat_for(self, app: App, player_id: str) -> Seat | None:
        player = self._players.find_in(app, player_id)
        if player and player.banned_until > self._now():
            raise Refused("not_accepting")
        return seat_of_player(player) if player else None

    def own_seat(self, player: Identity) -> Seat | None:
        try:
            return self.seat_for(player.app, player.id)
        except Refused:  # banned since their request was let in
            stored = self._players.find(player.id)
            raise banned(stored.banned_until if stored else FOREVER) from None

    def check_may_meet(self, player_id: str, seats: Sequence[Seat]) -> None:
        for seat in seats:
            if seat.player_id and seat.player_id != player_id:
                check_not_blocked(self._relations.between(player_id, seat.player_id), player_id)

    def check_may_be_rated(self, app: App, player_id: str) -> None:
        player = self._players.find(player_id) if app.settings.rated_signed_in_only else None
        if player and not may_be_rated(app, player):
            raise Refused("not_allowed", Message("rated_signed_in_only"))

    def check_room(self, player_id: str) -> None:
        if self._count(of_player(player_id).open) >= MOST_OPEN_GAMES:
            raise Refused("too_many_games", Message("too_many_games", limit=MOST_OPEN_GAMES))

    def challenge(
        self, player_id: str, invited: Sequence[str], game_id: str, *, is_rematch: bool = False
    ) -> None:
        self.check_room(player_id)
        if invited and self._count(of_player(player_id).offering) >= MOST_CHALLENGES_SENT:
            raise _too_many(Message("too_many_sent", limit=MOST_CHALLENGES_SENT))
        for other_id in invited:
            self._check_accepts(other_id, player_id, is_rematch=is_rematch)
        for index, other_id in enumerate(invited):
            if not self._count_challenge(player_id, other_id, game_id):
                for counted in invited[:index]:
                    self._redis.write("ZREM", challenges_key(player_id, counted), game_id)
                raise _too_many(Message("too_many_to_one", limit=MOST_CHALLENGES_TO_ONE))

    def _check_accepts(self, other_id: str, player_id: str, *, is_rematch: bool) -> None:
        relation, other = self._relations.between(player_id, other_id), self._players.find(other_id)
        check_not_blocked(relation, player_id)
        if other and not accepts_challenges(other, relation):
            raise Refused("not_accepting")
        theirs, is_known = of_player(other_id), is_rematch or relation.are_friends
        if not is_known and not self._redis.read("ZSCORE", theirs.opponents, player_id):
            is_crowded = self._count(theirs.invited) >= CROWDED_FROM
            count_for_crowded("challenges", other_id, is_crowded=is_crowded)

    def _count(self, key: str) -> int:
        return self._redis.number("ZCOUNT", key, self._now(), "+inf")

    @retry_on_conflict
    def _count_challenge(self, player_id: str, other_id: str, game_id: str) -> bool:
        """One counts while it is open, and for a day if it was declined, withdrawn or lapsed."""
        own, key, now = of_player(player_id), challenges_key(player_id, other_id), self._now()
        with self._redis.transaction(key) as change:
            if game_id in (earlier := change.scores(key, 0, -1)):
                return True
            for id, at in list(earlier.items()):
                game = summary_in(change.read("HGET", own.games, id))
                is_old = now - at > DAY and not change.read("ZSCORE", own.offering, id)
                if is_old or (game and game.status != "waiting" and not game.ended_undealt):
                    change.write("ZREM", key, id)
                    del earlier[id]
            if has_room := len(earlier) < MOST_CHALLENGES_TO_ONE:
                change.write("ZADD", key, now, game_id)
                change.write("PEXPIRE", key, 30 * DAY)
        return has_room


def _too_many(message: Message) -> Refused:
    return Refused("too_many_challenges", message)
