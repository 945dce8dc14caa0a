"""Reading what Redis's INFO command says."""

import re

_FIELD = re.compile(r"^(\w+):(\S*)", re.M)
MOST_LAG_SECONDS = 2  # a replica reports once a second


def fields_of(info: bytes) -> dict[str, str]:
    return dict(_FIELD.findall(info.decode(errors="replace")))


def replicas_in_touch(fields: dict[str, str]) -> int:
    rows = (text for name, text in fields.items() if re.fullmatch(r"slave\d+", name))
    replicas = (dict(re.findall(r"(\w+)=([^,]*)", row)) for row in rows)
    return sum(
        each.get("state") == "online" and int(each.get("lag", 0)) <= MOST_LAG_SECONDS
        for each in replicas
        if each.get("port") != "0"  # a backup tool attaches like a replica, but has no port
    )
