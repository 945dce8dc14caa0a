"""What the operator sets: variables, flags and the apps file. All of it is checked at start."""

from ginrummy.platform.config.apps import AppSettings, Webhook
from ginrummy.platform.config.settings import SETTINGS, Settings, load_settings
from ginrummy.platform.config.values import InvalidSetting, RateLimit

__all__ = [
    "SETTINGS",
    "AppSettings",
    "InvalidSetting",
    "RateLimit",
    "Settings",
    "Webhook",
    "load_settings",
]
