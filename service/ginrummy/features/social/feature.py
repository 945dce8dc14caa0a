"""What this feature declares."""

from ginrummy.features.feature import Feature, PersonalData
from ginrummy.features.social.reports import REPORT_KEYS
from ginrummy.features.social.routes import Social, routes
from ginrummy.platform.jobs.reconciler import Rule


def social_feature(social: Social) -> Feature:
    friends, reports = social.friends, social.reports
    return Feature(
        routes=[routes.bind(social)],
        personal_data=[
            PersonalData("friends", "friends:.+|pair:.+", friends.export_friends, friends.erase),
            PersonalData("blocks", "blocks:.+|blocked_by:.+", friends.export_blocks, friends.erase),
            PersonalData("reports", REPORT_KEYS, reports.export, reports.erase),
        ],
        rules=[
            Rule("pair:([^:]+):([^:]+)", friends.reconcile_pair),
            Rule("(?:friends|blocks|blocked_by):(.+)", friends.reconcile_lists),
        ],
        web_jobs=[friends.copying],
    )
