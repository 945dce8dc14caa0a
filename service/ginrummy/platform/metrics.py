"""Prometheus metrics. Under `gin-rummy serve` each worker writes to files that a scrape sums."""

import os
from functools import cache

from prometheus_client import REGISTRY, CollectorRegistry, Counter, Gauge, Histogram, values
from prometheus_client.exposition import generate_latest
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
    # This module is imported after the fork, so no value need ask for the process's id again.
    values.ValueClass = values.MultiProcessValue(cache(os.getpid))

REQUESTS = Histogram(
    "gin_request_seconds",
    "Time to answer a request; for a stream, to open it.",
    ["operation", "status"],
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 2.5, 60),
)
WAITING = Gauge("gin_waiting_clients", "Open streams and long polls.", multiprocess_mode="livesum")
SET_ASIDE = Counter("gin_jobs_set_aside", "Work that kept failing, and was set aside.", ["job"])
GAMES = Counter("gin_games", "Games created and finished.", ["stage"])
TIMEOUTS = Counter("gin_turn_timeouts", "Turns whose clock ran out.")
WEBHOOKS = Counter("gin_webhooks", "Webhooks delivered, failed for now, or dropped.", ["outcome"])
PUSHES = Counter("gin_pushes", "Pushes, by the same outcomes.", ["outcome"])
ARCHIVE = Counter("gin_archive", "Games moved, and failures of the archive.", ["outcome"])
BOT_FALLBACKS = Counter("gin_bot_fallbacks", "Turns that the expert played for a late master.")

# A series that first appears with the value 1 shows no increase, so an alert would miss it.
for _stage in ("created", "finished"):
    GAMES.labels(_stage)
for _outcome in ("moved", "failed", "damaged"):
    ARCHIVE.labels(_outcome)
for _outcome in ("delivered", "failed", "dropped"):
    WEBHOOKS.labels(_outcome)
    PUSHES.labels(_outcome)


def scrape(more: Collector) -> bytes:
    registry = CollectorRegistry()
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)
    else:
        registry.register(REGISTRY)
    registry.register(more)
    return generate_latest(registry)
