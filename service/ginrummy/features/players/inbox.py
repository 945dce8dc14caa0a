"""A player's notices: one connection for all their games.

A stored notice is its number, type and time, and then the ids that it is about.
"""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import cast

from ginrummy.features.players.keys import of_player
from ginrummy.features.players.limits import Relations
from ginrummy.features.players.replies import Inbox, Notice, NoticeType, OtherPlayer
from ginrummy.features.players.store import PlayerStore
from ginrummy.features.players.summary import Summary, summary_in
from ginrummy.features.tables.errors import GameNotFound
from ginrummy.features.tables.live.presence import HEARTBEAT_SECONDS, Presence
from ginrummy.features.tables.storage.keys import REMINDERS
from ginrummy.features.tables.storage.store import TableStore
from ginrummy.platform.greenlets import raise_first
from ginrummy.platform.http.waiting import WaitingClient
from ginrummy.platform.redis.keys import prefix
from ginrummy.platform.redis.schedule import Due, Schedule
from ginrummy.platform.redis.scripts import Script
from ginrummy.platform.redis.watcher import Work
from ginrummy.platform.service import Service
from ginrummy.platform.times import SECOND, moment

NOTICES = "notices"  # the stream that webhooks and pushes are made from
_OF_FRIENDS = ("friend_request", "friend_added")
_WITHOUT_A_GAME = (*_OF_FRIENDS, "tournament_started")
_ADD, _READ = Script(__package__, "add_notice", uses="notify"), Script(__package__, "read_inbox")


def keys_for_notices(player_id: str) -> dict[str, str]:
    return {**of_player(player_id)._asdict(), "stream": prefix(player_id) + NOTICES}


class Inboxes:
    def __init__(
        self,
        service: Service,
        players: PlayerStore,
        games: TableStore,
        relations: Relations,
        presence: Presence,
    ) -> None:
        self._service, self._redis, self._presence = service, service.redis, presence
        self._players, self._games, self._relations = players, games, relations
        self._reminders = Schedule(service.redis, service.now, REMINDERS)

    @cached_property
    def followed_apps(self) -> str | None:
        """The ids of the apps that want notices sent on, as notify.lua takes them."""
        apps = self._service.apps.named().values()
        ids = [
            id for app in apps if app.settings.webhook_notices or app.settings.fcm for id in app.ids
        ]
        return f" {' '.join(filter(None, ids))} " if ids else None

    def add(self, player_ids: Iterable[str], type: NoticeType, at: int, about: str) -> None:
        """Adding the same notice again changes nothing."""
        calls = []
        for names in map(keys_for_notices, player_ids):
            if type in _WITHOUT_A_GAME:
                names.update(
                    inbox=names["other_inbox"], from_strangers=names["other_from_strangers"]
                )
            calls.append(
                _ADD.bind(
                    names,
                    notice=f"{type} {at} {about}",
                    is_strangers=type == "friend_request",
                    followed_apps=self.followed_apps,
                )
            )
        raise_first(self._redis.run_all(_ADD, calls, durable=True))

    def read(self, player_id: str, after: int, limit: int, *, all: bool) -> Inbox:
        own = of_player(player_id)
        names = [own.player, own.inbox, *[own.other_inbox] * all]
        last, *inboxes = self._redis.run(_READ, names, after, limit)
        rows = sorted(
            (row for each in inboxes for row in each), key=lambda row: int(row.split()[0])
        )
        notices = self.notices_of(player_id, rows[:limit])
        return Inbox(notices, notices[-1].id if notices else min(after, int(last)))

    def wait(
        self,
        client: WaitingClient,
        player_id: str,
        after: int,
        limit: int,
        seconds: int,
        on_beat: Callable[[], None],
        *,
        all: bool,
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
                inbox = self.read(player_id, after, limit, all=all)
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
            notice.other = (
                OtherPlayer(other.id, other.name, other.avatar, other.automated) if other else None
            )
        return notices

    def to_send_on(self, player_id: str, row: bytes) -> Notice | None:
        """None if a block has come between the two. A game that was dealt goes on all the same."""
        [notice] = self.notices_of(player_id, [row])
        if notice.other is None:
            return None if notice.type in _OF_FRIENDS else notice
        [game] = self._games_of(player_id, [notice])
        is_offer = not (game and game.hand_number) or notice.type in (
            "challenged",
            "rematch_offered",
        )
        is_blocked = (
            is_offer and self._relations.between(player_id, notice.other.player_id).blocked_by
        )
        return None if is_blocked else notice

    def _games_of(self, player_id: str, notices: Sequence[Notice]) -> list[Summary | None]:
        ids = [notice.rematch_id or notice.game_id or "" for notice in notices]
        rows = self._redis.command("HMGET", of_player(player_id).games, *ids) if ids else []
        return list(map(summary_in, rows))

    def reminder_work(self) -> Work:
        return self._reminders.work(self._remind, at_once=50, sweep_ms=30 * SECOND)

    def _remind(self, due: Due) -> None:
        """The player seemed to be watching, but a suspended phone leaves its socket open."""
        with suppress(GameNotFound):
            table = self._games.table(due.member.decode())
            if (turn := table.game.turn) is not None and (player_id := table.seats[turn].player_id):
                self.add([player_id], "your_turn", self._games.last_event_time(table), table.id)
        self._reminders.set_if_leased(due, None)
