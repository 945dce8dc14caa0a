"""Clients that wait: long polls and streams."""

import socket
from collections.abc import Callable
from contextlib import ExitStack, suppress
from operator import attrgetter
from time import monotonic
from typing import Any

import gevent
from gevent.event import Event

from ginrummy.messages import Message
from ginrummy.platform import metrics, parties
from ginrummy.platform.http.callers import Caller, Identities
from ginrummy.platform.http.problems import Refused
from ginrummy.platform.parties import Party
from ginrummy.platform.redis.errors import StoreUnavailable

_READABLE = 1


class WaitingClient(ExitStack):
    """Holds one of the worker's places until it is closed."""

    def __init__(self, identities: Identities, caller: Caller, connection: Any) -> None:
        super().__init__()
        self._identities, self._caller = identities, caller
        self._woken = Event()
        self.wake: Callable[[], None] = self._woken.set
        self.has_hung_up = self.must_stop = self._may_be_signed_out = False
        self._timer: Any = None
        self._rings_at = 0.0
        self.callback(self._stop_timer)
        if connection is not None:
            watcher = gevent.get_hub().loop.io(connection.fileno(), _READABLE)
            watcher.start(self._on_readable, watcher, connection)
            self.callback(watcher.close)
        if caller.player:
            self.enter_context(identities.on_sign_out(caller.player.id, self._on_sign_out))

    def wait(self, seconds: float) -> bool:
        """Return whether something woke the client. Raise Refused if its token was revoked."""
        # A stream waits for the same heartbeat after every move, so its timer is kept running.
        rings_at = monotonic() + seconds
        if not (self._timer and self._timer.active and self._rings_at < rings_at + 0.01):
            self._stop_timer()
            self._timer, self._rings_at = gevent.get_hub().loop.timer(max(seconds, 0)), rings_at
            self._timer.start(self._woken.set, update=True)
        woken = self.must_stop or (self._woken.wait() and self._timer.active)
        self._woken.clear()
        if self._may_be_signed_out or (self._caller.player and self._caller.player.expires_at):
            with suppress(StoreUnavailable):
                self._identities.identify(self._caller.token or "").refuse_if_banned()
                self._may_be_signed_out = False
        return woken

    def stop(self) -> None:
        self.must_stop = True
        self.wake()

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.close()

    def _on_sign_out(self) -> None:
        self._may_be_signed_out = True
        self.wake()

    def _on_readable(self, watcher: Any, connection: Any) -> None:
        """The client has gone, or has sent another request. Either way this wait is over."""
        watcher.stop()
        self.stop()
        # The event loop calls this, and must not be made to wait.
        connection.settimeout(0)
        try:
            self.has_hung_up = not connection.recv_into(bytearray(1), 1, socket.MSG_PEEK)
        except OSError:
            self.has_hung_up = True


class _Group:
    """One party's waiting clients, by their tokens. Spectators have None."""

    def __init__(self) -> None:
        self.size = 0
        self.by_token: dict[str | None, dict[WaitingClient, None]] = {}

    def held_by(self, token: str | None) -> int:
        return len(self.by_token.get(token, ()))

    def least_needed(self) -> str | None:
        """Spectators, or else the token that holds the most places."""
        return None if None in self.by_token else max(self.by_token, key=self.held_by)


class WaitingRoom:
    """Shares a worker's places for waiting clients, and sends them away when it stops."""

    def __init__(self, places: int, identities: Identities) -> None:
        self._places, self._identities, self.is_closed = places, identities, False
        self._groups: dict[Party | None, _Group] = {}
        self._clients: dict[WaitingClient, tuple[Party | None, str | None]] = {}

    def admit(self, caller: Caller, environ: dict[str, Any], *, is_seated: bool) -> WaitingClient:
        party, token = parties.current.get(), caller.token if is_seated else None
        if len(self._clients) >= self._places:
            leaving = self._who_gives_way(self._groups.get(party) or _Group(), token)
            self._remove(leaving)
            leaving.stop()
        client = WaitingClient(self._identities, caller, environ.get("gunicorn.socket"))
        client.must_stop = self.is_closed
        group = self._groups.setdefault(party, _Group())
        group.by_token.setdefault(token, {})[client] = None
        group.size += 1
        self._clients[client] = party, token
        metrics.WAITING.inc()
        client.callback(self._remove, client)
        return client

    def close(self) -> None:
        self.is_closed = True
        for client in self._clients:
            client.stop()

    def _who_gives_way(self, own: _Group, token: str | None) -> WaitingClient:
        """The party that holds the most gives up a place. Raise Refused if that is the caller."""
        largest = max(self._groups.values(), key=attrgetter("size"))
        if largest.size > own.size + 1:
            return next(iter(largest.by_token[largest.least_needed()]))
        if token and own.size:
            other = own.least_needed()
            if other is None or own.held_by(other) > own.held_by(token) + 1:
                return next(iter(own.by_token[other]))
        if token and own.size <= 1:
            for group in self._groups.values():
                if None in group.by_token:
                    return next(iter(group.by_token[None]))
        if own.size > 1:
            raise Refused("rate_limited", Message("over_share_of_streams"), retry_after=5)
        raise Refused("too_many_streams", retry_after=5)

    def _remove(self, client: WaitingClient) -> None:
        if client not in self._clients:
            return  # it has given way
        party, token = self._clients.pop(client)
        group = self._groups[party]
        group.size -= 1
        del group.by_token[token][client]
        if not group.by_token[token]:
            del group.by_token[token]
        if not group.size:
            del self._groups[party]
        metrics.WAITING.dec()
