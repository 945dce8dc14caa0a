"""Whether Redis answers, and whether it is set up to keep games."""

import logging

from ginrummy.store import keys
from ginrummy.store.backend import Backend
from ginrummy.store.errors import StoreUnavailable
from ginrummy.store.scripts import Script
from ginrummy.store.together import together

_INSPECT = Script(__package__, "inspect")
_ANY_KEY = keys.of_every_shard("timers")[0]

log = logging.getLogger(__name__)


def check_ready(backend: Backend) -> None:
    """One answering primary is enough: taking this instance out would not mend the others."""

    def answers(shards: list[str]) -> bool:
        try:
            backend.command("EXISTS", shards[0] + "timers")
        except StoreUnavailable:
            return False
        return True

    if not any(together(answers, backend.shards_by_server())):
        raise StoreUnavailable


def warn_of_risks(backend: Backend) -> None:
    forbidden, policy = backend.run(_INSPECT, [_ANY_KEY])
    if forbidden:
        names = b", ".join(forbidden).decode()
        log.error("The Redis user may not run %s. docs/redis.md gives the ACL it needs.", names)
    if policy is None:
        log.info("The Redis user may not run INFO. Check that maxmemory-policy is noeviction.")
    elif policy != b"noeviction":
        log.warning(
            "Redis has maxmemory-policy %s and will drop games when full. Set noeviction.",
            policy.decode(),
        )
