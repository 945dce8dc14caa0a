"""What this feature declares."""

from ginrummy.admin import player_routes, routes
from ginrummy.admin.context import Admin
from ginrummy.api import audit
from ginrummy.feature import Feature


def admin_feature(admin: Admin) -> Feature:
    return Feature(
        routes=[player_routes.routes.bind(admin), routes.routes.bind(admin)],
        repairs=[admin.voiding.repair()],
        other_keys=audit.KEYS,
        web_work=[admin.sanctions.work(), admin.voiding.work()],
    )
