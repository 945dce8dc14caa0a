"""Finding a Redis server program, and fetching one into the user's cache folder."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

_NAMES = ("redis-server", "valkey-server")
_OLDEST_USABLE = (7, 0)
_DEBIAN_PACKAGES = ("redis-tools", "libjemalloc2", "liblzf1", "libatomic1")


class NoRedisServer(Exception):
    pass


def cache_folder() -> Path:
    return user_cache_path("gin-rummy") / "redis"


class Release(NamedTuple):
    is_valkey: bool
    version: tuple[int, ...]


def find_server(data_folder: Path | None = None) -> str | None:
    """The first server on PATH or in the cache that can read the folder, else the newest."""
    folders = [*os.get_exec_path(), str(cache_folder() / "bin")]
    found = [path for at in folders for name in _NAMES if (path := shutil.which(name, path=at))]
    if len(found) < 2:
        return next(iter(found), None)
    writer = _writer_of(data_folder) if data_folder else None
    releases = {}
    for program in found:
        release = releases[program] = _release_of(program)
        same_kind = writer is None or release.is_valkey == writer.is_valkey
        if same_kind and release.version >= (writer.version if writer else _OLDEST_USABLE):
            return program
    return max(found, key=lambda program: releases[program].version)


def server_environment() -> dict[str, str]:
    """Redis exits if the environment names a locale that is not installed."""
    return {**os.environ, "LC_ALL": "C"}


def _release_of(program: str) -> Release:
    with suppress(OSError, subprocess.SubprocessError):
        banner = subprocess.check_output([program, "--version"], timeout=10).lower()
        if version := re.search(rb"v=(\d+)\.(\d+)", banner):
            is_valkey = b"valkey" in banner or "valkey" in os.path.realpath(program)
            return Release(is_valkey, tuple(map(int, version.groups())))
    return Release(False, ())


def _writer_of(folder: Path) -> Release | None:
    """A snapshot starts with the name and version of the server that wrote it."""
    for snapshot in (*folder.glob("appendonlydir/*.base.rdb"), *folder.glob("dump.rdb")):
        with suppress(OSError), snapshot.open("rb") as file:
            if named := re.search(rb"(redis|valkey)-ver.(\d+)\.(\d+)", file.read(200), re.S):
                return Release(named[1] == b"valkey", (int(named[2]), int(named[3])))
    return None


def install_server(say: Callable[[str], None]) -> str:
    """Return a server's path, fetching one if there is none. Needs no root."""
    sources = [(tool, _from_conda) for tool in ("micromamba", "mamba", "conda")]
    for tool, fetch in (*sources, ("brew", _from_homebrew), ("apt-get", _from_debian)):
        if find_server() is None and shutil.which(tool):
            say(f"No Redis server on PATH: fetching one with {tool}.")
            shutil.rmtree(cache_folder(), ignore_errors=True)
            cache_folder().parent.mkdir(parents=True, exist_ok=True)
            try:
                fetch(tool, cache_folder())
            except subprocess.CalledProcessError as error:
                shutil.rmtree(cache_folder(), ignore_errors=True)
                say(f"That failed: {error.stderr.strip()[-300:]}")
    if found := find_server():
        return found
    raise NoRedisServer(
        "Could not fetch a Redis server. Install one with your package manager "
        "(such as `sudo dnf install valkey`), or set REDIS_URL."
    )


def _run(*command: str | Path, cwd: Path | None = None) -> None:
    subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True)


def _from_conda(tool: str, folder: Path) -> None:
    channel = ("--override-channels", "-c", "conda-forge")
    _run(tool, "create", "-y", "-q", "-p", folder, *channel, "redis-server")


def _from_homebrew(tool: str, folder: Path) -> None:
    _run(tool, "install", "redis")


def _from_debian(tool: str, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        # Package lists of our own: the system's may be missing, and only root can update them.
        (scratch / "lists/partial").mkdir(parents=True)
        apt = (tool, "-o", f"Dir::State::Lists={scratch}/lists", "-o", f"Dir::Cache={scratch}")
        _run(*apt, "update")
        _run(*apt, "download", *_DEBIAN_PACKAGES, cwd=scratch)
        for package in scratch.glob("*.deb"):
            _run("dpkg", "-x", package, folder)
    # Debian ships one program, which acts as the server when it is called by that name.
    (folder / "usr/bin/redis-server").symlink_to("redis-check-rdb")
    libraries = shlex.quote(":".join(map(str, folder.glob("usr/lib/*-linux-*"))))
    (folder / "bin").mkdir()
    for name in ("redis-cli", "redis-server"):
        launcher = folder / "bin" / name
        program = shlex.quote(str(folder / "usr/bin" / name))
        launcher.write_text(f'#!/bin/sh\nLD_LIBRARY_PATH={libraries} exec {program} "$@"\n')
        launcher.chmod(0o755)
        _run(launcher, "--version")
