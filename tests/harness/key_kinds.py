"""Every kind of key in Redis must be declared by a feature, as personal data or otherwise."""

import re
from functools import cache

from ginrummy.platform.config import load_settings
from ginrummy.platform.redis.address import RedisAddress
from ginrummy.platform.service import Service
from ginrummy.platform.times import system_now
from ginrummy.server.wiring import wire

OF_THE_PLUMBING = (
    "store(:lease)?|share:.+|probe|set-aside|patrol(:.+)?|claim:.+|rate:.+"
    "|((turns:)?news|notices)(:failing)?"
)


@cache
def declared():
    service = Service(load_settings({}, {}), RedisAddress("single", socket_path="-"), system_now)
    patterns = [OF_THE_PLUMBING]
    for feature in wire(service).features:
        patterns += (
            f"{work.name}(:failing(:.+)?|:awaited:.+)?"
            for work in (*feature.web_work, *feature.compute_work)
        )
        patterns += (feature.other_keys, *(data.keys for data in feature.personal_data))
    return re.compile("|".join(f"(?:{each})" for each in patterns))


def undeclared_keys(store):
    return [
        key for key in store.keys("*") if not declared().fullmatch(key.decode().partition("}:")[2])
    ]
