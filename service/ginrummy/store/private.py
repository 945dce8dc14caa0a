"""The private Redis: a child process on a unix socket, used when there is no REDIS_URL."""

import fcntl
import os
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from ginrummy.store.binary import find_server

START_SECONDS = 120  # loading a large append-only file takes a while
_LONGEST_SOCKET_PATH = 100


class PrivateRedisError(Exception):
    pass


class PrivateRedis:
    """Speaks to the server over a bare socket: see `ginrummy.server.master` for why."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.expanduser().resolve()
        self.socket_path = self.folder / "redis.sock"
        self._child: subprocess.Popen[bytes] | None = None
        self._pid = 0

    def start(self) -> None:
        """Start the server, or take over the one that a crashed service left running."""
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock = (self.folder / "lock").open("w")
        except OSError as error:
            raise PrivateRedisError(f"GIN_DATA_DIR: {self.folder}: {error.strerror}.") from None
        try:
            # Unlike flock, this lock is not inherited by workers that outlive a killed master.
            fcntl.lockf(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            raise PrivateRedisError(f"Another gin-rummy is using {self.folder}.") from None
        if len(os.fsencode(self.socket_path)) > _LONGEST_SOCKET_PATH:
            self.socket_path = self._short_socket_path()

        if self._ask("PING") is None:
            self._spawn()
        give_up_at = time.monotonic() + START_SECONDS
        while self._ask("PING") != "+PONG":
            if time.monotonic() > give_up_at or (self._child and self._child.poll() is not None):
                raise PrivateRedisError(f"Redis did not start: see {self.folder / 'redis.log'}.")
            time.sleep(0.02)
        info = self._ask("INFO server") or ""
        self._pid = int(info.partition("process_id:")[2].split()[0])

    def revive(self) -> bool:
        """Start the server again if it has died, and say whether it had."""
        if self._is_running():
            return False
        self._spawn()
        return True

    def stop(self) -> None:
        if self._is_running():
            os.kill(self._pid, signal.SIGTERM)
        give_up_at = time.monotonic() + 20
        while self._is_running() and time.monotonic() < give_up_at:
            time.sleep(0.02)

    def _spawn(self) -> None:
        program = find_server()
        if program is None:
            raise PrivateRedisError(
                "No redis-server found. Run `gin-rummy install-redis`, or set REDIS_URL."
            )
        options = {
            "port": "0",
            "unixsocket": str(self.socket_path),
            "unixsocketperm": "600",
            "dir": str(self.folder),
            "appendonly": "yes",
            "appendfsync": "always",  # with everysec, even a kill can lose acknowledged moves
            "save": "",
        }
        flags = [part for name, value in options.items() for part in (f"--{name}", value)]
        with (self.folder / "redis.log").open("ab") as log:
            # In its own session, so that Ctrl-C does not stop it before the workers have drained.
            self._child = subprocess.Popen(
                [program, *flags],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self._pid = self._child.pid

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
            except (FileNotFoundError, ConnectionRefusedError):
                return None
            with suppress(OSError):
                connection.sendall(command.encode() + b"\r\n")
                return connection.recv(65536).decode(errors="replace").strip()
            return ""

    def _short_socket_path(self) -> Path:
        name = f"gin-rummy-{sha256(os.fsencode(self.folder)).hexdigest()[:16]}"
        folder = Path(tempfile.gettempdir(), name)
        folder.mkdir(mode=0o700, exist_ok=True)
        if folder.lstat().st_uid != os.getuid():
            raise PrivateRedisError(f"{folder} belongs to another user.")
        return folder / "redis.sock"
