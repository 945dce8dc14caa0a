"""Turning a notice into a push for each device. Its words are chosen when it is sent."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import msgspec
from msgspec import Struct

from ginrummy.features.players.inbox import Inboxes
from ginrummy.features.players.replies import Notice
from ginrummy.features.players.store import PlayerStore
from ginrummy.features.push.devices import Devices
from ginrummy.features.webhooks.outbox import OutboxEntry, add_to
from ginrummy.messages import ENGLISH, Message
from ginrummy.platform import metrics
from ginrummy.platform.apps import App
from ginrummy.platform.jobs.job import Job
from ginrummy.platform.service import Service
from ginrummy.platform.times import DAY, SECOND
from ginrummy.platform.tokens import digest

LATE_MS = 2 * SECOND  # a push that is later than this gives way to a newer one about its game
LONGEST_LIFE_MS = DAY
KEPT_FROM_TURNS = 5  # of a device's burst, so that a quick game cannot hold back a challenge


class _Waiting(Struct):
    type: str
    player_id: str
    device_hash: str
    row: str


class Push(NamedTuple):
    app: App
    player_id: str
    token: str
    text: str
    data: dict[str, str]
    replaces: str  # a later push with the same value takes this one's place on the phone
    expires_at: int


def outbox_of(app_name: str) -> str:
    return f"{app_name}:pushes"


@dataclass
class Pushes:
    service: Service
    players: PlayerStore
    devices: Devices
    _inboxes: Inboxes
    _tournament_name: Callable[[str], str | None]

    def follow_notice(self, job: Job) -> None:
        player = self.players.find(job.subject)
        app = self.service.apps.by_id(player.app) if player else None
        if not (app and app.settings.fcm):
            return
        (_, type, at, *_), outbox = job.body.decode().split(), outbox_of(app.settings.stored_as)
        for token in self.devices.listed(job.subject):
            waiting = _Waiting(type, job.subject, digest(token), job.body.decode())
            body = msgspec.json.encode(waiting)
            entry = OutboxEntry(int(at), f"push_{digest(repr(body))[:24]}", body)
            add_to(self.service.redis, outbox, job.subject, entry, metrics.PUSHES)

    def finish(self, entry: OutboxEntry) -> Push | None:
        """None if it is too late: after a sign-out, an erasure, a block, newer news or its turn."""
        waiting = msgspec.json.decode(entry.body, type=_Waiting)
        player = self.players.find(waiting.player_id)
        app = self.service.apps.by_id(player.app) if player else None
        listed = self.devices.listed(waiting.player_id)
        tokens = [token for token in listed if digest(token) == waiting.device_hash]
        if not (player and app and tokens):
            return None
        if not self.devices.is_theirs(app, player, tokens[0]):
            self.devices.remove(app, player.id, tokens[0])
            return None
        notice = self._inboxes.to_send_on(player.id, waiting.row.encode())
        if notice is None or self._is_outdated(player.id, notice, entry):
            return None
        expires_at = entry.created_at + LONGEST_LIFE_MS
        if notice.type == "your_turn" and (game := self._inboxes.game_of(player.id, notice)):
            if game.turn is None or game.seats[game.turn].player_id != player.id:
                return None
            expires_at = game.turn_deadline or expires_at
        if expires_at <= self.service.now():
            return None
        ids = {
            "game_id": notice.game_id,
            "rematch_id": notice.rematch_id,
            "tournament_id": notice.tournament_id,
            "player_id": notice.other.player_id if notice.other else None,
        }
        data = {name: id for name, id in ids.items() if id}
        text = self._words_for(notice).text(player.language or ENGLISH)
        replaces = notice.rematch_id or next(iter(data.values()))
        data = {"type": notice.type, **data}
        return Push(app, player.id, tokens[0], text, data, replaces, expires_at)

    def ms_until_allowed(self, push: Push) -> int:
        """If it is 0, the push is counted as sent."""
        reserve = KEPT_FROM_TURNS * (push.data["type"] == "your_turn")
        return self.devices.take_allowance(push.app, push.token, reserve)

    def _is_outdated(self, player_id: str, notice: Notice, entry: OutboxEntry) -> bool:
        if notice.game_id is None or self.service.now() - entry.created_at < LATE_MS:
            return False
        later = self._inboxes.read(player_id, notice.id, 200).notices
        return any(each.game_id == (notice.rematch_id or notice.game_id) for each in later)

    def _words_for(self, notice: Notice) -> Message:
        name = notice.other.name if notice.other else None
        if notice.tournament_id:
            name = self._tournament_name(notice.tournament_id)
        code = f"push.{notice.type}"
        return Message(code, name=name) if name else Message(f"{code}.unnamed")
