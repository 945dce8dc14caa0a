"""What this feature declares."""

from functools import partial
from typing import get_args

from ginrummy import metrics
from ginrummy.feature import Feature
from ginrummy.news import Follower
from ginrummy.players.inbox import Inboxes
from ginrummy.players.store import PlayerStore
from ginrummy.service import Service
from ginrummy.times import DAY, SECOND
from ginrummy.webhooks import bodies
from ginrummy.webhooks.finishing import finish
from ginrummy.webhooks.outbox import ENDS, HANDS, OTHERS, Outboxes

GIVE_UP_AFTER_MS = 3 * DAY


def webhooks_feature(
    service: Service, outboxes: Outboxes, players: PlayerStore, inboxes: Inboxes
) -> Feature:
    senders = []
    for endpoint in outboxes.endpoints.values():
        from ginrummy.webhooks.posting import Poster  # slow to import
        from ginrummy.webhooks.sender import Sender

        poster = Poster(endpoint.webhook, partial(finish, players, inboxes))
        for outbox in (endpoint.prefix + kind for kind in (OTHERS, HANDS, ENDS)):
            senders.append(Sender(service, outbox, poster, metrics.WEBHOOKS, GIVE_UP_AFTER_MS))
    wants_notices = any(app.webhook_notices for app in service.settings.apps)
    return Feature(
        followers=[Follower("webhooks", outboxes.follow, turns="all" if senders else "none")],
        notice_readers={"webhooks": outboxes.follow_notice} if wants_notices else {},
        other_keys=r"([^:]+:)?(hands\.|ends\.)?outbox|webhook-gone:.+",
        web_work=[sender.work(2 * SECOND * len(senders)) for sender in senders],
        on_start=[sender.try_again_if_gone for sender in senders],
        webhooks={str(body.__struct_config__.tag): body for body in get_args(bodies.Body)},
    )
