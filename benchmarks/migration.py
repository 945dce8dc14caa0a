"""Migrating ten times as many players."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks import report
from tests.harness import stores
from tests.harness.processes import GIN_RUMMY, RedisServer, clean_environment
from tests.harness.stores import PREVIOUS


def migrate(players: int) -> tuple[float, int]:
    """Seconds after the fixed wait for older releases, and the most memory that it took."""
    with RedisServer() as redis, tempfile.TemporaryDirectory() as folder:
        saved = stores.load(f"{PREVIOUS}-no-keys", redis, Path(folder))
        stores.copy_a_player(redis.client, saved["users"][0]["id"], players)
        environment = clean_environment(REDIS_URL=redis.url, PYTHONUNBUFFERED=1)
        command, started, most = [*GIN_RUMMY, "migrate"], 0.0, 0
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as child:
            assert child.stdout
            for line in child.stdout:
                if line.startswith(b"Migration"):
                    started = started or time.monotonic()
                    most = max(most, psutil.Process(child.pid).memory_info().rss)
                ended = time.monotonic()
        assert child.returncode == os.EX_OK
        return ended - started, most


def run() -> None:
    report.heading("Migrating a store")
    (few, small), (many, large) = migrate(10_000), migrate(100_000)
    report.against(
        f"100,000 players / 10,000: time ({many:.1f} s, {few:.1f} s)", many / few, at_most=12
    )
    report.against(
        f"100,000 players / 10,000: memory ({large >> 20} MiB)", large / small, at_most=1.1
    )
