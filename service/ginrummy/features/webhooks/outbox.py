"""Turning news into messages that wait to be sent."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

import msgspec
from msgspec.structs import asdict
from prometheus_client import Counter

from ginrummy.features.news import News, RatingChanges
from ginrummy.features.players.store import PlayerStore
from ginrummy.features.results.result import result_of
from ginrummy.features.tables.live.presence import Presence
from ginrummy.features.webhooks import bodies
from ginrummy.platform import metrics
from ginrummy.platform.config import Webhook
from ginrummy.platform.jobs.job import Job
from ginrummy.platform.redis import keys
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.errors import retry_on_conflict
from ginrummy.platform.service import Service
from ginrummy.platform.times import moment, moment_or_none
from ginrummy.platform.tokens import digest

OUTBOX_LIMIT = 2000
# Each kind has an outbox of its own, so that turns crowd nothing else out. Ends are never dropped.
OTHERS, HANDS, ENDS = "outbox", "hands.outbox", "ends.outbox"
OUTBOX_OF = {"hand_ended": HANDS, "game_ended": ENDS}


class Endpoint(NamedTuple):
    """Each has its own outboxes in every shard, so one that fails crowds no other out."""

    prefix: str  # of their names
    webhook: Webhook


class OutboxEntry(NamedTuple):
    """A message that waits to be sent."""

    created_at: int
    id: str
    body: bytes

    def encode(self) -> bytes:
        return b"%d %s %s" % (self.created_at, self.id.encode(), self.body)

    @classmethod
    def decode(cls, member: bytes) -> "OutboxEntry":
        created_at, id, body = member.split(b" ", 2)
        msgspec.json.decode(body, type=msgspec.Raw)  # so that a damaged message is never sent
        return cls(int(created_at), id.decode(), body)


class WaitingNotice(msgspec.Struct, tag="notice"):
    """A notice as an outbox holds it. Its names are looked up when it is sent."""

    player_id: str
    row: str


@retry_on_conflict
def add_to(redis: Redis, outbox: str, subject: str, entry: OutboxEntry, counter: Counter) -> None:
    key, is_full = keys.prefix(subject) + outbox, False
    with redis.transaction() as change:
        if change.read("ZSCORE", key, entry.encode()) is None:
            if is_full := not outbox.endswith(ENDS) and redis.read("ZCARD", key) >= OUTBOX_LIMIT:
                # It is sorted by the next try, so its oldest message is near one end or the other.
                ends = change.read_all([("ZRANGE", key, 0, 0), ("ZRANGE", key, -1, -1)])
                change.write("ZREM", key, min(chain(*ends), key=partial(_made_at, key)))
            change.enqueue(outbox, subject, entry.created_at, entry.encode())
    counter.labels("dropped").inc(is_full)


def _made_at(key: str, stored: bytes) -> int:
    return int(text) if (text := Job(key, stored).subject).isdecimal() else 0


class Outboxes:
    def __init__(
        self, service: Service, players: PlayerStore, presence: Presence, changes: RatingChanges
    ) -> None:
        self._presence, self._rating_changes = presence, changes
        self._service, self._players, settings = service, players, service.settings
        # By app name. Games of an app with no webhook of its own use the one under "".
        self.endpoints = {
            a.name: Endpoint(f"{a.stored_as}:", a.webhook) for a in settings.apps if a.webhook
        }
        if settings.webhook_url and settings.webhook_secret:
            webhook = Webhook(settings.webhook_url, (settings.webhook_secret,))
            self.endpoints[""] = Endpoint("", webhook)

    def endpoint_of(self, owner: str | None) -> Endpoint | None:
        if not self.endpoints:
            return None
        app = self._service.apps.by_id(owner)
        return self.endpoints.get(app.settings.name if app else "") or self.endpoints.get("")

    def has_webhook(self, owner: str | None) -> bool:
        return self.endpoint_of(owner) is not None

    def follow(self, news: News) -> None:
        if (endpoint := self.endpoint_of(news.owner)) is None:
            return
        for body in self._bodies(news):
            entry = OutboxEntry(news.at, _id_of(news, body), msgspec.json.encode(body))
            outbox = endpoint.prefix + OUTBOX_OF.get(str(body.__struct_config__.tag), OTHERS)
            add_to(self._service.redis, outbox, news.game_id, entry, metrics.WEBHOOKS)

    def follow_notice(self, job: Job) -> None:
        player, player_id, row = self._players.find(job.subject), job.subject, job.body
        app = self._service.apps.by_id(player.app) if player else None
        if app and app.settings.webhook_notices and (endpoint := self.endpoint_of(app.id)):
            body = msgspec.json.encode(WaitingNotice(player_id, row.decode()))
            id = f"msg_{digest(f'{player_id} {row!r}')[:24]}"
            entry, outbox = OutboxEntry(int(row.split()[2]), id, body), endpoint.prefix + OTHERS
            add_to(self._service.redis, outbox, player_id, entry, metrics.WEBHOOKS)

    def _bodies(self, news: News) -> Iterator[bodies.Body]:
        """External ids are filled in when a message is sent, so that no outbox holds one."""
        at, about = moment(news.at), (news.game_id, news.version, news.metadata)
        for result in news.hand_results:
            yield bodies.HandEndedWebhook(at, bodies.HandEndedData(*about, result))
        if news.end:
            outcome = result_of(news, news.end, self._rating_changes(news))
            ended = bodies.GameEndedData(**asdict(outcome), version=news.version)
            yield bodies.GameEndedWebhook(at, ended)
        if news.turn_began and news.turn is not None:
            seat = news.seats[news.turn]
            turn = bodies.TurnStartedData(
                *about,
                seat=news.turn,
                hand_number=news.hand_number,
                turn_deadline=moment_or_none(news.turn_deadline),
                player_id=seat.player_id,
                external_id=None,
                watching=self._presence.is_watching(news.game_id, news.turn),
                seat_metadata=seat.metadata,
            )
            yield bodies.TurnStartedWebhook(at, turn)


def _id_of(news: News, body: bodies.Body) -> str:
    """The same if the news is read twice, or is made again by the reconciler."""
    about: object = news.revision
    if isinstance(body.data, bodies.GameEndedData):
        about = "end"
    elif isinstance(body.data, bodies.HandEndedData):
        about = msgspec.json.encode(body.data.result)
    return f"msg_{digest(f'{news.game_id} {about}')[:24]}"
