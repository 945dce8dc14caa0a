"""Whether Redis answers, and whether it is set up to keep games."""

from ginrummy.store import keys
from ginrummy.store.backend import Backend
from ginrummy.store.errors import StoreUnavailable

_PROBES = keys.of_every_shard("timers")


def check_ready(backend: Backend) -> None:
    """One answering primary is enough: taking this instance out would not mend the others."""
    if not backend.sweep(_PROBES, "EXISTS"):
        raise StoreUnavailable("Redis is not available.")


def risky_eviction_policy(backend: Backend) -> str | None:
    """The policy, if it lets a full Redis drop games. INFO works where CONFIG is forbidden."""
    report = backend.command(_PROBES[0], "INFO", "memory").decode()
    memory = dict(line.split(":", 1) for line in report.splitlines() if ":" in line)
    policy: str = memory.get("maxmemory_policy", "noeviction")
    return None if policy == "noeviction" else policy
