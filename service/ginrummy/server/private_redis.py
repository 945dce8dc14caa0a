"""The private Redis: a child process on a unix socket, used when there is no REDIS_URL."""

import fcntl
import os
import re
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from ginrummy.platform import logs
from ginrummy.platform.config import InvalidSetting, Settings
from ginrummy.platform.machine import usable_memory_mib
from ginrummy.platform.redis.address import RedisAddress
from ginrummy.server.redis_program import find_server, server_environment

START_SECONDS = 120  # loading a large append-only file takes a while
_LONGEST_SOCKET_PATH = 100
_WARNING_LINE = re.compile(r"^\d+:\w .*? # (.*)|^(?!\d+:\w )(\S.*)", re.M)


class PrivateRedisError(InvalidSetting):
    pass


class FolderInUse(PrivateRedisError):
    pass


@contextmanager
def redis_for_a_command(settings: Settings, *, may_start: bool) -> Iterator[RedisAddress]:
    """REDIS_URL, or else the private Redis. With `may_start`, it need not be running."""
    if settings.redis_url:
        yield settings.redis_url
        return
    with tempfile.TemporaryDirectory(dir="/tmp") as scratch, ExitStack() as stack:
        private = PrivateRedis(settings, Path(scratch))
        if may_start:
            with suppress(FolderInUse):
                private.start()
                stack.callback(private.stop)
        Path(scratch, "short").symlink_to(private.folder)  # a socket's path must be short
        yield RedisAddress("single", socket_path=f"{scratch}/short/redis.sock")


class PrivateRedis:
    """Speaks to the server over a bare socket: see `ginrummy.server.master` for why."""

    def __init__(self, settings: Settings, scratch: Path) -> None:
        self.folder = settings.data_dir.expanduser().resolve()
        max_memory_mib = settings.max_memory or usable_memory_mib() // 2
        self.socket_path = self.folder / "redis.sock"
        self._max_memory, self._scratch = f"{max_memory_mib}mb", scratch
        self._child: subprocess.Popen[bytes] | None = None
        self._pid = 0
        self._log_read_to: int | None = None

    def start(self) -> None:
        """Start the server, or take over the one that a crashed service left running."""
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self.folder / "archive").mkdir(mode=0o700, exist_ok=True)
            self._lock = (self.folder / "lock").open("w")
        except OSError as error:
            raise PrivateRedisError(f"GIN_DATA_DIR: {self.folder}: {error.strerror}.") from None
        try:
            # Unlike flock, this lock is not inherited by workers that outlive a killed master.
            fcntl.lockf(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            raise FolderInUse(f"Another gin-rummy is using {self.folder}.") from None
        if len(os.fsencode(self.socket_path)) > _LONGEST_SOCKET_PATH:
            # The socket stays in the folder, where the next start will find it, whatever TMPDIR is.
            (self._scratch / "d").symlink_to(self.folder)
            self.socket_path = self._scratch / "d/redis.sock"

        if self._ask("PING") is None:
            self._spawn()
        give_up_at = time.monotonic() + START_SECONDS
        while self._ask("PING") != "+PONG":
            if time.monotonic() > give_up_at or (self._child and self._child.poll() is not None):
                raise PrivateRedisError(f"Redis did not start: {self._reason()}")
            time.sleep(0.02)
        info = self._ask("INFO server") or ""
        self._pid = int(info.partition("process_id:")[2].split()[0])
        self._ask(f"CONFIG SET maxmemory {self._max_memory}")  # for one that was taken over
        self._warn_if_truncated()

    def revive(self) -> None:
        """Start the server again if it has died."""
        if not self._is_running():
            reason = self._reason() if self._log_read_to is not None else ""
            self._spawn()
            logs.write("warning", f"The private Redis had stopped, and was started again. {reason}")
        elif self._log_read_to is not None and self._ask("PING") == "+PONG":
            self._warn_if_truncated()

    def stop(self) -> None:
        if self._is_running():
            os.kill(self._pid, signal.SIGTERM)
        give_up_at = time.monotonic() + 20
        while self._is_running() and time.monotonic() < give_up_at:
            time.sleep(0.02)

    def _spawn(self) -> None:
        program = find_server(self.folder)
        if program is None:
            raise PrivateRedisError(
                "No redis-server found. Run `gin-rummy install-redis`, or set REDIS_URL."
            )
        options = {
            "port": "0",
            "dir": str(self.folder),
            "unixsocket": "redis.sock",
            "unixsocketperm": "600",
            "appendonly": "yes",
            "appendfsync": "always",  # with everysec, even a kill can lose acknowledged moves
            "save": "",
            "maxmemory": self._max_memory,
            "maxmemory-policy": "noeviction",
        }
        flags = [part for name, value in options.items() for part in (f"--{name}", value)]
        with self._hold_folder() as held, (self.folder / "redis.log").open("ab") as log:
            self._log_read_to = log.tell()
            # In its own session, so that Ctrl-C does not stop it before the workers have drained.
            self._child = subprocess.Popen(
                [program, *flags],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=self.folder,
                env=server_environment(),
                pass_fds=[held.fileno()],
                start_new_session=True,
            )
            self._pid = self._child.pid
            held.truncate(0)
            held.write(str(self._pid))

    def _hold_folder(self) -> IO[str]:
        """Redis inherits this lock and holds it until it exits, so no second one can start."""
        held = (self.folder / "redis.lock").open("a+")
        for _ in range(100):  # a Redis that is shutting down has closed its socket first
            with suppress(BlockingIOError):
                fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return held
            time.sleep(0.02)
        with held:
            held.seek(0)
            raise PrivateRedisError(
                f"A Redis (process {held.read()}) still holds {self.folder}, and does not answer "
                "on its socket. Stop it, and start again."
            )

    def _new_warnings(self) -> list[str]:
        if self._log_read_to is None:
            return []
        with (self.folder / "redis.log").open("rb") as log:
            log.seek(self._log_read_to)
            text = log.read().decode(errors="replace")
        self._log_read_to = None
        lines = (marked or bare for marked, bare in _WARNING_LINE.findall(text))
        return [line for line in lines if not line.startswith("WARNING")]  # advice on the kernel

    def _reason(self) -> str:
        return f"{' '.join(self._new_warnings()[-3:])} (See {self.folder / 'redis.log'}.)"

    def _warn_if_truncated(self) -> None:
        if any("truncat" in line.lower() for line in self._new_warnings()):
            logs.write(
                "warning",
                "Redis found its append-only file cut short, and truncated it. The last changes "
                f"may be lost. See {self.folder / 'redis.log'}.",
            )

    def _is_running(self) -> bool:
        if self._child:
            return self._child.poll() is None
        return self._pid != 0 and self._ask("PING") is not None

    def _ask(self, command: str) -> str | None:
        """The reply, "" if the server is too busy to give one, or None if there is no server."""
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(2)
            try:
                connection.connect(str(self.socket_path))
            except (TimeoutError, BlockingIOError):
                return ""
            except OSError:
                return None
            with suppress(OSError):
                connection.sendall(command.encode() + b"\r\n")
                return connection.recv(65536).decode(errors="replace").strip()
            return ""
