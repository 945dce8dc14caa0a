"""A player's notices: one connection for all their games.

A stored notice is its number, type and time, and then the ids that it is about.
"""

import time
from collections.abc import Callable, Iterable, Sequence
from typing import cast

from ginrummy.features.players.keys import of_player
from ginrummy.features.players.limits import Relations
from ginrummy.features.players.replies import Inbox, Notice, NoticeType, OtherPlayer
from ginrummy.features.players.store import Player, PlayerStore, changing, share_expiry
from ginrummy.features.players.summary import Summary, summary_in
from ginrummy.features.tables.live.presence import HEARTBEAT_SECONDS, Presence
from ginrummy.platform.greenlets import parallel_map
from ginrummy.platform.http.waiting import WaitingClient
from ginrummy.platform.redis.errors import retry_on_conflict
from ginrummy.platform.redis.transaction import Transaction
from ginrummy.platform.service import Service
from ginrummy.platform.times import moment

NOTICES = "notices"  # the queue that webhooks and pushes are made from
MOST_NOTICES = 200  # and as many again from strangers, so that those cannot push the others out
_OF_FRIENDS = ("friend_request", "friend_added")


class Inboxes:
    def __init__(
        self, service: Service, players: PlayerStore, relations: Relations, presence: Presence
    ) -> None:
        self._service, self._redis, self._presence = service, service.redis, presence
        self._players, self._relations = players, relations

    def add(self, player_ids: Iterable[str], type: NoticeType, at: int, about: str) -> None:
        @retry_on_conflict
        def add_one(player_id: str) -> None:
            with changing(self._redis, player_id) as (change, player):
                if player:
                    notice = f"{type} {at} {about}"
                    self.put(change, player, [notice], is_strangers=type == "friend_request")
                    share_expiry(change, player_id)

        parallel_map(add_one, player_ids)

    def put(
        self, change: Transaction, player: Player, notices: Sequence[str], *, is_strangers: bool
    ) -> None:
        """Number the notices that the player does not have yet, and make room for them."""
        own, app = of_player(player.id), self._service.apps.by_id(player.app)
        # Each change to these changes the player's `last_notice`, which the transaction checks.
        reads = [("ZRANGE", key, 0, -1) for key in (own.inbox, own.from_strangers)]
        rows, numbers = self._redis.read_all(reads)
        known = {text: int(number) for number, _, text in (row.partition(b" ") for row in rows)}
        strangers = set(map(int, numbers))
        alike = [number for number in known.values() if (number in strangers) == is_strangers]
        new = (notice for notice in notices if notice.encode() not in known)
        for number, notice in enumerate(new, player.last_notice + 1):
            alike.append(number)
            change.write("HSET", own.player, "last_notice", number)
            change.write("ZADD", own.inbox, number, f"{number} {notice}")
            if is_strangers:
                change.write("ZADD", own.from_strangers, number, number)
            if app and (app.settings.webhook_notices or app.settings.fcm):
                job = f"{player.id} {number} {notice}".encode()
                change.enqueue(NOTICES, player.id, self._service.now(), job)
            change.publish(own.inbox)
        for number in alike[:-MOST_NOTICES]:
            change.write("ZREMRANGEBYSCORE", own.inbox, number, number)
            change.write("ZREM", own.from_strangers, number)

    def read(self, player_id: str, after: int, limit: int) -> Inbox:
        own, span = of_player(player_id), (f"({after}", "+inf", "BYSCORE", "LIMIT", 0, limit)
        reads = ("HGET", own.player, "last_notice"), ("ZRANGE", own.inbox, *span)
        last, rows = self._redis.read_all(reads)
        notices = self.notices_of(player_id, rows)
        return Inbox(notices, notices[-1].id if notices else min(after, int(last or 0)))

    def wait(
        self,
        client: WaitingClient,
        player_id: str,
        after: int,
        limit: int,
        seconds: int,
        on_beat: Callable[[], None],
    ) -> Inbox:
        give_up_at, inbox = time.monotonic() + seconds, Inbox([], after)
        channel = of_player(player_id).inbox
        with (
            client,
            self._service.subscriber.listening(channel, lambda _: client.wake()),
            self._presence.listening(player_id, client) as beat,
        ):
            while not (inbox.notices or client.must_stop) and time.monotonic() < give_up_at:
                beat()
                on_beat()
                client.wait(min(give_up_at - time.monotonic(), HEARTBEAT_SECONDS))
                inbox = self.read(player_id, after, limit)
        return inbox

    def notices_of(self, player_id: str, rows: Sequence[bytes]) -> list[Notice]:
        """Names are looked up now, so that none is stored with a notice."""
        notices, others = [], []
        for row in rows:
            id, type, at, about, *more = row.decode().split()
            notice = Notice(id=int(id), type=cast("NoticeType", type), at=moment(int(at)))
            if type == "tournament_started":
                notice.tournament_id = about
            elif type not in _OF_FRIENDS:
                notice.game_id, notice.rematch_id = about, more[0] if more else None
            notices.append(notice)
            others.append(about if type in _OF_FRIENDS else None)
        for index, game in enumerate(self._games_of(player_id, notices)):
            seats = sorted(game.seats, key=lambda seat: not seat.joined) if game else []
            rivals = (seat.player_id for seat in seats if seat.player_id not in (None, player_id))
            others[index] = next(rivals, others[index])
        known = self._players.find_all(others)
        for notice, other in zip(notices, map(known.get, others), strict=True):
            if other:
                notice.other = OtherPlayer(other.id, other.name, other.avatar, other.automated)
        return notices

    def to_send_on(self, player_id: str, row: bytes) -> Notice | None:
        """None if a block has come between the two. A game that was dealt goes on all the same."""
        [notice] = self.notices_of(player_id, [row])
        if notice.other is None:
            return None if notice.type in _OF_FRIENDS else notice
        game = self.game_of(player_id, notice)
        if game and game.hand_number and notice.type not in ("challenged", "rematch_offered"):
            return notice
        relation = self._relations.between(player_id, notice.other.player_id)
        return None if relation.blocked_by else notice

    def game_of(self, player_id: str, notice: Notice) -> Summary | None:
        return self._games_of(player_id, [notice])[0]

    def _games_of(self, player_id: str, notices: Sequence[Notice]) -> list[Summary | None]:
        ids = [notice.rematch_id or notice.game_id or "" for notice in notices]
        return list(map(summary_in, self._redis.values(of_player(player_id).games, ids)))
