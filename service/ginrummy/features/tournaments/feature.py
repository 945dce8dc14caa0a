"""What this feature declares."""

from functools import partial

from ginrummy.features.feature import Feature, PersonalData
from ginrummy.features.news import Follower
from ginrummy.features.tournaments import director, entering, outcomes
from ginrummy.features.tournaments.context import Tournaments
from ginrummy.features.tournaments.routes import routes
from ginrummy.features.tournaments.store import DIRECTOR
from ginrummy.platform.jobs.reconciler import Rule
from ginrummy.platform.times import SECOND

_PARTS = "numbers|entrants|withdrawn|outcomes|games|rows|standings|barred|attempts"
_KEYS = f"entries:.+|tournament:[^:]+(:({_PARTS}))?"


def tournaments_feature(tournaments: Tournaments) -> Feature:
    take_a_step = partial(director.take_a_step, tournaments)
    steps = tournaments.service.queue(DIRECTOR, take_a_step, at_once=1, delay_ms=SECOND)
    follow, lacks = partial(outcomes.follow, tournaments), partial(outcomes.lacks, tournaments)
    take_back = partial(outcomes.take_back, tournaments)
    export = partial(entering.export_entries, tournaments)
    erase = partial(entering.erase_entries, tournaments)
    return Feature(
        routes=[routes.bind(tournaments)],
        followers=[Follower("tournaments", follow, lacks, take_back=take_back)],
        personal_data=[PersonalData("tournaments", _KEYS, export, erase)],
        other_keys="app:[^:]+:tournaments/.+",
        rules=[Rule("tournament:([^:]+)", partial(director.reconcile, tournaments, steps))],
        compute_jobs=[steps],
    )
