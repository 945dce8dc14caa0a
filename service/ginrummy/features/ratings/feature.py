"""What this feature declares."""

from functools import partial

from ginrummy.features.feature import Feature, PersonalData
from ginrummy.features.news import Follower
from ginrummy.features.ratings import season_routes
from ginrummy.features.ratings.counting import HISTORY_KEY, Ratings
from ginrummy.features.ratings.routes import routes
from ginrummy.features.tables.context import Tables
from ginrummy.platform.jobs.reconciler import Rule

_KEYS = "app:[^:]+:ratings:[^:/]+(/.+)?"


def ratings_feature(ratings: Ratings, tables: Tables) -> Feature:
    follow = partial(ratings.follow, tables)
    return Feature(
        routes=[routes.bind(ratings), season_routes.routes.bind(ratings)],
        followers=[Follower("ratings", follow, ratings.lacks, take_back=ratings.take_back)],
        personal_data=[PersonalData("rating_changes", _KEYS, ratings.export, ratings.forget)],
        other_keys="app:[^:]+:(seasons|own-pools)",
        rules=[Rule(HISTORY_KEY, ratings.reconcile)],
    )
