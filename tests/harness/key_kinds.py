"""Every kind of key in Redis must be declared by a feature, as personal data or otherwise."""

import re
from functools import cache

from ginrummy.platform.config import load_settings
from ginrummy.platform.redis.address import RedisAddress
from ginrummy.platform.service import Service
from ginrummy.platform.times import system_now
from ginrummy.server.wiring import wire

OF_THE_PLUMBING = (
    "store(:lease)?|share:.+|probe|dead-letters|reconciler(:place)?"
    "|claim:.+|rate:.+|(turns:)?news|notices"
)


@cache
def declared():
    service = Service(load_settings({}, {}), RedisAddress("single", socket_path="-"), system_now)
    patterns = [OF_THE_PLUMBING]
    for feature in wire(service).features:
        patterns += (queue.name for queue in (*feature.web_jobs, *feature.compute_jobs))
        patterns += (feature.other_keys, *(data.keys for data in feature.personal_data))
    return re.compile("|".join(f"(?:{each})" for each in patterns))


def undeclared_keys(store):
    return [
        key for key in store.keys("*") if not declared().fullmatch(key.decode().partition("}:")[2])
    ]
