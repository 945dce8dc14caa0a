"""Reading the apps file again on SIGHUP, and handing the last good settings to a new process."""

import os
import pickle
import sys
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import IO

from ginrummy.platform import logs
from ginrummy.platform.config import InvalidSetting, Settings, load_settings
from ginrummy.platform.redis.address import RedisAddress

HANDED = "--settings-on-stdin"


def reread_apps(
    settings: Settings, variables: Mapping[str, str], check: Callable[[Settings], None]
) -> Settings | None:
    """None if the file is bad. `variables` are the settings that came as flags."""
    try:
        apps = load_settings({}, {**os.environ, **variables}).apps
        check(settings := replace(settings, apps=apps))
    except InvalidSetting as error:
        logs.write("error", f"The old settings stay in force: {error}")
        return None
    logs.write("info", "The settings have been read again.")
    return settings


def hand_over(settings: Settings, address: RedisAddress) -> IO[bytes]:
    """A file with no name, to be the new process's standard input."""
    file = tempfile.TemporaryFile()  # noqa: SIM115
    pickle.dump((settings, address), file)
    file.seek(0)
    return file


def take_over() -> tuple[Settings, RedisAddress]:
    settings, address = pickle.load(sys.stdin.buffer)
    return settings, address
