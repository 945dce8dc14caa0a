"""What this feature declares."""

from functools import partial

from ginrummy.feature import Feature
from ginrummy.matchmaking.merging import merge
from ginrummy.matchmaking.routes import routes
from ginrummy.matchmaking.search import Matchmaking
from ginrummy.times import SECOND


def matchmaking_feature(matchmaking: Matchmaking) -> Feature:
    work = matchmaking.queues.merges.work(partial(merge, matchmaking), sweep_ms=10 * SECOND)
    return Feature([routes.bind(matchmaking)], web_work=[work], other_keys="queue:.+|ticket:.+")
