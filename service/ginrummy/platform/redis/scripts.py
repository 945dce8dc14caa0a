"""Lua scripts. Each is a file in its package's `lua` folder."""

import re
from collections.abc import Mapping, Sequence
from hashlib import sha1
from importlib.resources import files
from typing import NamedTuple

from ginrummy.platform.redis.pipeline import Argument

Call = tuple[Sequence[str], Sequence[Argument]]  # a script's keys and arguments

_USES_WAKE = re.compile(r"\b(publish|schedule|append)\(")


class Source(NamedTuple):
    text: bytes
    sha: bytes


class Script:
    """A script that calls `publish`, `schedule` or `append` gets them from wake.lua.

    One that starts with `local a, b = unpack(KEYS)` and `local c, d = unpack(ARGV)` can be called
    by those names. With `even_if_full`, it may write to a Redis that has reached its memory limit.
    """

    def __init__(
        self, package: str | None, name: str, *, even_if_full: bool = False, uses: str = ""
    ) -> None:
        text = _read(package, name)
        self._keys, self._arguments = _names(text, "KEYS"), _names(text, "ARGV")
        if uses:  # the functions of another file in the same folder
            text = _read(package, uses) + text
        if _USES_WAKE.search(text):
            text = _read(__package__, "wake") + text
        flags = "#!lua flags=allow-oom\n" * even_if_full
        self.plain = _source(f"{flags}local SHARDED = false\n{text}")
        self.sharded = _source(f"{flags}local SHARDED = true\n{text}")

    def bind(
        self, keys: Mapping[str, str], /, **named: Argument | None
    ) -> tuple[list[str], list[Argument]]:
        """Keys that the script does not name follow those that it does.

        Redis has only strings, so None and False arrive as '', and True as '1'.
        """
        if len(named) != len(self._arguments):
            raise TypeError(f"This script takes {self._arguments}, not {list(named)}.")
        names = list(map(keys.__getitem__, self._keys))
        if len(keys) > len(names):
            names += [key for name, key in keys.items() if name not in self._keys]
        values = map(named.__getitem__, self._arguments)
        return names, [b"" if v is None or v is False else 1 if v is True else v for v in values]


def _names(text: str, table: str) -> list[str]:
    found = re.search(rf"^local ([\w,\s]+) = unpack\({table}\)$", text, re.M)
    return re.findall(r"\w+", found[1]) if found else []


def _read(package: str | None, name: str) -> str:
    return files(package or "").joinpath("lua", f"{name}.lua").read_text()


def _source(text: str) -> Source:
    return Source(text.encode(), sha1(text.encode(), usedforsecurity=False).hexdigest().encode())
