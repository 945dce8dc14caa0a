"""What this feature declares."""

from ginrummy.features.admin import player_routes, routes
from ginrummy.features.admin.context import Admin
from ginrummy.features.feature import Feature
from ginrummy.platform.http import audit


def admin_feature(admin: Admin) -> Feature:
    return Feature(
        routes=[player_routes.routes.bind(admin), routes.routes.bind(admin)],
        repairs=[admin.voiding.repair()],
        other_keys=audit.KEYS,
        web_jobs=[admin.sanctions.jobs, admin.voiding.jobs],
    )
