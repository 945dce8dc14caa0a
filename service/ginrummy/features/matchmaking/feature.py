"""What this feature declares."""

from functools import partial

from ginrummy.features.feature import Feature
from ginrummy.features.matchmaking.merging import merge
from ginrummy.features.matchmaking.queues import MERGES
from ginrummy.features.matchmaking.routes import routes
from ginrummy.features.matchmaking.search import Matchmaking


def matchmaking_feature(matchmaking: Matchmaking) -> Feature:
    tables = matchmaking.tables
    merges = tables.service.queue(MERGES, tables.job(partial(merge, matchmaking)))
    return Feature([routes.bind(matchmaking)], web_jobs=[merges], other_keys="queue:.+|ticket:.+")
