"""The compute workers that `gin-rummy serve` runs beside its web workers."""

import os
import subprocess
import sys
import time

from ginrummy.platform import logs
from ginrummy.platform.config import Settings
from ginrummy.platform.redis.address import RedisAddress
from ginrummy.server.reloading import HANDED, hand_over

RESTART_SECONDS = 1  # so that one that cannot start does not spin


class ComputeChildren:
    def __init__(self, settings: Settings, address: RedisAddress) -> None:
        self.settings, self._address = settings, address
        self._children: list[subprocess.Popen[bytes]] = []
        self._started_at = -float(RESTART_SECONDS)

    def keep_running(self) -> None:
        if time.monotonic() - self._started_at < RESTART_SECONDS:
            return
        for child in [child for child in self._children if child.poll() is not None]:
            self._children.remove(child)
            logs.write("warning", "A compute worker had stopped, and is started again.")
        while len(self._children) < self.settings.compute_workers:
            self._started_at = time.monotonic()
            command = [sys.executable, "-P", "-m", "ginrummy", "worker", HANDED]
            with hand_over(self.settings, self._address) as handed:
                # In its own session, so that Ctrl-C reaches it only through `stop`.
                child = subprocess.Popen(
                    [*command, f"--parent={os.getpid()}"],
                    stdin=handed,
                    stdout=subprocess.DEVNULL,
                    start_new_session=True,
                )
            self._children.append(child)

    def stop(self) -> None:
        """A job that is cut short is done again by the next worker, so there is no need to wait."""
        for child in self._children:
            child.kill()
            child.wait()
        self._children.clear()
