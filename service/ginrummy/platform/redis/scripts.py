"""Lua scripts. Only a hot path or a hot key has one of its own: all else is a transaction."""

from collections.abc import Sequence
from hashlib import sha1
from importlib.resources import files

from ginrummy.platform.redis.pipeline import Argument

TEXTS: dict[Argument, bytes] = {}  # of every script, by its hash
_JOBS = files(__package__).joinpath("lua", "jobs.lua").read_bytes()


class Script:
    """A file in its package's `lua` folder. `Redis` explains the two flags."""

    def __init__(
        self, package: str | None, name: str, *, losable: bool = False, even_if_full: bool = False
    ) -> None:
        text = files(package or "").joinpath("lua", f"{name}.lua").read_bytes()
        text = text.replace(b"--include jobs", _JOBS)
        flags, self.losable = b"#!lua flags=allow-oom\n" * even_if_full, losable
        texts = [b"%slocal SHARDED = %s\n%s" % (flags, w, text) for w in (b"false", b"true")]
        # By whether Redis is a cluster.
        self.shas = [sha1(each, usedforsecurity=False).hexdigest() for each in texts]
        TEXTS.update(zip(self.shas, texts, strict=True))


Call = tuple[Script, Sequence[Argument], Sequence[Argument]]  # with its keys and arguments
