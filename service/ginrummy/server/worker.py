"""gunicorn's gevent worker, made fair between connections, prompt to drain, and tidy in errors.

This is the one module that leans on gunicorn's private parts. test_private_parts.py pins them.
"""

import socket
import time
from collections.abc import Iterable
from contextlib import closing, suppress
from functools import lru_cache
from http import HTTPStatus
from itertools import count
from typing import Any

import gevent
import msgspec
from gevent.server import StreamServer
from gunicorn.http import errors
from gunicorn.util import http_date
from gunicorn.workers.base_async import ALREADY_HANDLED
from gunicorn.workers.ggevent import GeventWorker

from ginrummy.messages import ENGLISH, Message
from ginrummy.platform.greenlets import let_others_run
from ginrummy.server import garbage
from ginrummy.server.plain_moves import plain_move

IDLE_GRACE_SECONDS = 0.5
MOST_UNREAD_BYTES = 2**20
REQUESTS_AT_A_STRETCH = 8
_STREAM = "Content-Type", "text/event-stream; charset=utf-8"
_http_date = lru_cache(maxsize=1)(http_date)


class Worker(GeventWorker):
    app: Any
    wsgi: Any

    def load_wsgi(self) -> None:
        with garbage.gc_frozen():
            super().load_wsgi()
        self._application, self.wsgi = self.wsgi, self._answer

    def _answer(self, environ: dict[str, Any], start_response: Any) -> Any:
        """Send whole replies and streams' messages in one write each, with no more checks."""
        is_kept_open = environ["SERVER_PROTOCOL"] == "HTTP/1.1" and self.alive
        if not is_kept_open or environ.get("HTTP_CONNECTION", "keep-alive").lower() != "keep-alive":
            return self._application(environ, start_response)
        started: list[Any] = []
        body = self._application(environ, lambda *head: started.extend(head))
        client = environ["gunicorn.socket"]
        if type(body) is list:
            _send_reply(client, started, body)
            return ALREADY_HANDLED
        write = start_response(*started)
        if _STREAM not in started[1] or environ["REQUEST_METHOD"] != "GET":
            return body
        with closing(body):
            write(b"")  # gunicorn sends the head, and later the last chunk
            for message in filter(None, body):
                _send(client, b"%x\r\n%s\r\n" % (len(message), message))
        return []

    def run(self) -> None:
        # gunicorn looks some twenty settings up for each request, by a slow way.
        vars(self.cfg).update({name: each.get() for name, each in self.cfg.settings.items()})
        self._idle: dict[socket.socket, None] = {}  # the longest idle first
        self._connections, self._read_timeout = 0, self.cfg.keepalive
        # A flood of new connections must take turns with those that are already open.
        StreamServer.max_accept = 2
        super().run()

    def handle(self, listener: Any, client: Any, addr: Any) -> None:
        self._connections += 1
        if self._connections >= self.worker_connections and self._idle:
            self._close(next(iter(self._idle)))  # kept-alive connections must not lock others out
        self._idle[client] = None
        try:
            super().handle(listener, client, addr)
        finally:
            self._idle.pop(client, None)
            self._connections -= 1

    def handle_request(self, listener_name: Any, req: Any, sock: Any, addr: Any) -> Any:
        """StopIteration is how gunicorn is told to close the connection."""
        self._mark_busy(sock)
        try:
            super().handle_request(listener_name, req, sock, addr)
            self._skip_unread_body(req)
            for number in count(req.req_number):
                self._idle[sock] = None
                # A client that sends requests without a pause would otherwise never let go.
                if number % REQUESTS_AT_A_STRETCH == 0:
                    let_others_run()
                sock.settimeout(self.app.settings.keep_alive)
                if req.should_close() or not (received := req.unreader.read()):
                    raise StopIteration
                if not (self.alive and (environ := plain_move(received, listener_name, addr))):
                    break
                self._answer_plain_move(sock, environ)
            req.unreader.unread(received)
        except TimeoutError:
            raise StopIteration from None

    def _mark_busy(self, client: socket.socket) -> None:
        self._idle.pop(client, None)
        # A client that stops reading must not hold its connection for ever.
        client.settimeout(self._read_timeout + 5)

    def _answer_plain_move(self, client: socket.socket, environ: dict[str, Any]) -> None:
        self._mark_busy(client)
        started: list[Any] = []
        body = self._application(environ, lambda *head: started.extend(head))
        try:
            _send_reply(client, started, body)
        finally:
            if hasattr(body, "close"):
                body.close()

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
        head = (
            f"HTTP/1.1 {status.value} {status.phrase}\r\nConnection: close\r\n"
            f"Content-Type: {MEDIA_TYPE}\r\nContent-Language: {ENGLISH}\r\n"
            f"Content-Length: {len(body)}\r\n\r\n"
        )
        with suppress(OSError):
            client.sendall(head.encode() + body)

    def _skip_unread_body(self, req: Any) -> None:
        """gunicorn would read it to its end, however long, and let nothing else run meanwhile."""
        try:
            if getattr(req.body, "failed", False):
                raise StopIteration
            if not req.body.read(1):
                return
            with gevent.Timeout(self._read_timeout, TimeoutError):
                for _ in range(MOST_UNREAD_BYTES // 4096):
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


def _send_reply(client: socket.socket, started: list[Any], body: Iterable[bytes]) -> None:
    """`started` is what the application gave to `start_response`."""
    headers = "\r\n".join(map(": ".join, started[1]))
    head = f"HTTP/1.1 {started[0]}\r\nDate: {_http_date(int(time.time()))}\r\n{headers}\r\n\r\n"
    _send(client, b"".join([head.encode("latin-1"), *body]))


def _send(client: socket.socket, data: bytes) -> None:
    if (sent := client.send(data)) < len(data):  # gevent's `sendall` is slow to begin
        client.sendall(data[sent:])
