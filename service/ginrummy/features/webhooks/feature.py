"""What this feature declares."""

from functools import partial
from typing import get_args

from ginrummy.features.feature import Feature
from ginrummy.features.news import Follower
from ginrummy.features.players.inbox import Inboxes
from ginrummy.features.players.store import PlayerStore
from ginrummy.features.webhooks import bodies
from ginrummy.features.webhooks.finishing import finish
from ginrummy.features.webhooks.outbox import ENDS, HANDS, OTHERS, Outboxes
from ginrummy.platform import metrics
from ginrummy.platform.service import Service
from ginrummy.platform.times import DAY

GIVE_UP_AFTER_MS = 3 * DAY


def webhooks_feature(
    service: Service, outboxes: Outboxes, players: PlayerStore, inboxes: Inboxes
) -> Feature:
    senders = []
    for endpoint in outboxes.endpoints.values():
        from ginrummy.features.webhooks.posting import Poster  # slow to import
        from ginrummy.features.webhooks.sender import Sender

        poster = Poster(endpoint.webhook, partial(finish, players, inboxes))
        for outbox in (endpoint.prefix + kind for kind in (OTHERS, HANDS, ENDS)):
            senders.append(Sender(service, outbox, poster, metrics.WEBHOOKS, GIVE_UP_AFTER_MS))
    wants_notices = any(app.webhook_notices for app in service.settings.apps)
    return Feature(
        followers=[Follower("webhooks", outboxes.follow, wants_turns=True)],
        notice_readers={"webhooks": outboxes.follow_notice} if wants_notices else {},
        other_keys=r"([^:]+:)?(hands\.|ends\.)?outbox|webhook-gone:.+",
        web_jobs=senders,
        on_start=[sender.try_again_if_gone for sender in senders],
        webhooks={str(body.__struct_config__.tag): body for body in get_args(bodies.Body)},
    )
