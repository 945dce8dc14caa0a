"""Lua scripts. Each is a file in its package's `lua` folder."""

import re
from hashlib import sha1
from importlib.resources import files
from typing import NamedTuple

_USES_WAKE = re.compile(r"\b(publish|schedule|append)\(")


class Source(NamedTuple):
    text: bytes
    sha: bytes


class Script:
    """A script that calls `publish`, `schedule` or `append` gets them from wake.lua."""

    def __init__(self, package: str | None, name: str) -> None:
        text = _read(package, name)
        if _USES_WAKE.search(text):
            text = _read(__package__, "wake") + text
        self.plain = _source(f"local SHARDED = false\n{text}")
        self.sharded = _source(f"local SHARDED = true\n{text}")


def _read(package: str | None, name: str) -> str:
    return files(package or "").joinpath("lua", f"{name}.lua").read_text()


def _source(text: str) -> Source:
    return Source(text.encode(), sha1(text.encode(), usedforsecurity=False).hexdigest().encode())
