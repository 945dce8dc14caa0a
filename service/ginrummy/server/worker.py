"""gunicorn's gevent worker, made fair between connections, prompt to drain, and tidy in errors.

This is the one module that leans on gunicorn's private parts. test_private_parts.py pins them, and
says which test fails without each.
"""

import socket
from contextlib import suppress
from http import HTTPStatus
from time import monotonic
from types import SimpleNamespace
from typing import Any

import gevent.socket
import msgspec
from gunicorn.http import errors
from gunicorn.http.wsgi import Response
from gunicorn.workers.ggevent import GeventWorker

from ginrummy.messages import ENGLISH, Message
from ginrummy.platform.greenlets import let_others_run

IDLE_GRACE_SECONDS = 0.5
MOST_UNREAD_BYTES = 2**20
REQUESTS_AT_A_STRETCH = 8


class _Socket(gevent.socket.socket):
    """Reads share one allowance of time, so a client gains nothing by sending a byte at a time."""

    read_timeout = seconds_left = 0.0
    is_between_requests = False

    def recv(self, *args: Any) -> bytes:
        if self.seconds_left <= 0:
            raise TimeoutError
        began = monotonic()
        self.settimeout(self.seconds_left)
        try:
            return super().recv(*args)
        finally:
            self.seconds_left -= monotonic() - began
            if self.is_between_requests:  # the next one's head has begun
                self.is_between_requests, self.seconds_left = False, self.read_timeout

    def sendall(self, data: Any, flags: int = 0) -> None:
        """gevent's own begins with a system call, and nearly every reply fits at once."""
        try:
            sent = self.send(data, flags, timeout=0.0)  # type: ignore[call-arg]
        except BlockingIOError:
            sent = 0
        if sent < len(data):
            # A client that stops reading must not hold its connection for ever.
            self.settimeout(self.read_timeout + 5)
            super().sendall(data[sent:], flags)


class Worker(GeventWorker):
    app: Any

    def run(self) -> None:
        self._idle: dict[socket.socket, None] = {}  # the longest idle first
        self._connections = 0
        # A request reads two dozen settings, and gunicorn finds each by way of a failed lookup.
        vars(self.cfg).update({name: each.get() for name, each in self.cfg.settings.items()})
        super().run()

    def handle(self, listener: Any, client: Any, addr: Any) -> None:
        client = _Socket(client.family, client.type, client.proto, client.detach())
        client.read_timeout = client.seconds_left = self.app.settings.read_timeout
        self._connections += 1
        if self._connections >= self.worker_connections and self._idle:
            self._close(next(iter(self._idle)))  # kept-alive connections must not lock others out
        self._idle[client] = None
        try:
            super().handle(listener, client, addr)
        finally:
            self._idle.pop(client, None)
            self._connections -= 1

    def timeout_ctx(self) -> Any:
        """gunicorn has one limit for an idle connection and for a head. The socket has two."""
        return suppress(TimeoutError)

    def handle_request(self, listener_name: Any, req: Any, sock: Any, addr: Any) -> Any:
        """StopIteration is how gunicorn is told to close the connection."""
        self._idle.pop(sock, None)
        sock.is_between_requests, sock.seconds_left = False, sock.read_timeout  # for the body
        try:
            super().handle_request(listener_name, req, sock, addr)
        except TimeoutError:
            raise StopIteration from None
        self._skip_unread_body(req)
        self._idle[sock] = None
        sock.is_between_requests, sock.seconds_left = True, self.app.settings.keep_alive
        # A client that sends requests without a pause would otherwise never let go.
        if req.req_number % REQUESTS_AT_A_STRETCH == 0:
            let_others_run()

    def handle_exit(self, sig: Any, frame: Any) -> None:
        super().handle_exit(sig, frame)
        gevent.spawn(self._drain)

    def handle_quit(self, sig: Any, frame: Any) -> None:
        self.handle_exit(sig, frame)  # Ctrl-C reaches the workers directly

    def handle_error(self, req: Any, client: Any, addr: Any, exc: Any) -> None:
        """Answer what never reached the application. gunicorn would log the offending header."""
        from ginrummy.platform.http.problems import MEDIA_TYPE, Refused, problem_of

        if isinstance(exc, errors.LimitRequestLine | errors.LimitRequestHeaders):
            refusal = Refused("head_too_large")
        elif isinstance(exc, errors.ParseException):
            refusal = Refused("malformed_request", Message("not_http", cause=type(exc).__name__))
        else:
            self.log.error("A connection failed.", exc_info=exc)
            refusal = Refused("internal_error", Message("title.internal_error"))
        problem = problem_of(refusal, ENGLISH)
        status, body = HTTPStatus(problem.status), msgspec.json.encode(problem)
        # There may be no request to answer, so the response is given the least that it needs.
        request: Any = SimpleNamespace(version=(1, 1), method="GET")
        response = Response(request, client, self.cfg)
        response.force_close()
        headers = {
            "Content-Type": MEDIA_TYPE,
            "Content-Language": ENGLISH,
            "Content-Length": str(len(body)),
        }
        with suppress(OSError):
            response.start_response(f"{status.value} {status.phrase}", [*headers.items()])(body)

    def _skip_unread_body(self, req: Any) -> None:
        """gunicorn would read it to its end, however long, and let nothing else run meanwhile."""
        try:
            for _ in range(0 if req.body.failed else MOST_UNREAD_BYTES // 4096):
                if not req.body.read(4096):
                    return
                let_others_run()
        except (OSError, errors.ParseException):
            pass
        raise StopIteration

    def _drain(self) -> None:
        """Requests under way finish. Streams end, and idle connections are closed."""
        if not hasattr(self, "_idle"):
            return  # it is still loading
        self.app.drain()
        while True:
            gevent.sleep(IDLE_GRACE_SECONDS)
            for client in list(self._idle):
                self._close(client)

    def _close(self, client: socket.socket) -> None:
        del self._idle[client]
        # Through a copy, so that its reader sees a plain end of input and no error.
        with suppress(OSError), client.dup() as copy:
            copy.shutdown(socket.SHUT_RD)
