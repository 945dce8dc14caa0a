"""What this feature declares."""

from functools import partial

from ginrummy.features.feature import Feature
from ginrummy.features.matchmaking.merging import merge
from ginrummy.features.matchmaking.routes import routes
from ginrummy.features.matchmaking.search import Matchmaking
from ginrummy.platform.times import SECOND


def matchmaking_feature(matchmaking: Matchmaking) -> Feature:
    work = matchmaking.queues.merges.work(partial(merge, matchmaking), sweep_ms=10 * SECOND)
    return Feature([routes.bind(matchmaking)], web_work=[work], other_keys="queue:.+|ticket:.+")
