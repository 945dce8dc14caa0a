"""gunicorn's gevent worker, with prompt draining, send time-outs and problem documents."""

import gc
import socket
from contextlib import suppress
from http import HTTPStatus
from typing import Any

import gevent
import msgspec
from gunicorn.http import errors
from gunicorn.workers.ggevent import GeventWorker

IDLE_GRACE_SECONDS = 0.5


class Worker(GeventWorker):
    def run(self) -> None:
        self._idle: set[socket.socket] = set()
        # What is loaded by now lives for ever, so collections need not walk it.
        gc.freeze()
        super().run()

    def handle(self, listener: Any, client: Any, addr: Any) -> None:
        self._idle.add(client)
        try:
            super().handle(listener, client, addr)
        finally:
            self._idle.discard(client)

    def handle_request(self, listener_name: Any, req: Any, sock: Any, addr: Any) -> Any:
        self._idle.discard(sock)
        # A client that stops reading must not hold its connection for ever.
        sock.settimeout(self.cfg.keepalive + 5)
        try:
            return super().handle_request(listener_name, req, sock, addr)
        except TimeoutError:
            raise StopIteration from None  # how gunicorn is told to close the connection
        finally:
            self._idle.add(sock)

    def handle_exit(self, sig: Any, frame: Any) -> None:
        super().handle_exit(sig, frame)
        gevent.spawn(self._drain)

    def handle_quit(self, sig: Any, frame: Any) -> None:
        self.handle_exit(sig, frame)  # Ctrl-C reaches the workers directly

    def handle_error(self, req: Any, client: Any, addr: Any, exc: Any) -> None:
        """Answer what never reached the application. gunicorn would log the offending header."""
        from ginrummy.api.problems import KINDS, MEDIA_TYPE, document

        if isinstance(exc, errors.LimitRequestLine | errors.LimitRequestHeaders):
            code, detail = "head_too_large", "An address may have 4 KiB, and a header 8 KiB."
        elif isinstance(exc, errors.ParseException):
            code, detail = "malformed_request", f"This is not valid HTTP ({type(exc).__name__})."
        else:
            self.log.error("A connection failed.", exc_info=exc)
            code, detail = "internal_error", "This is a fault in the service."
        status, body = HTTPStatus(KINDS[code].status), msgspec.json.encode(document(code, detail))
        head = (
            f"HTTP/1.1 {status.value} {status.phrase}\r\nConnection: close\r\n"
            f"Content-Type: {MEDIA_TYPE}\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        with suppress(OSError):
            client.sendall(head.encode() + body)

    def _drain(self) -> None:
        """Requests under way finish. Streams end, and idle connections are closed."""
        if app := getattr(self, "wsgi", None):
            app.extensions["ginrummy"].drain()
        while True:
            gevent.sleep(IDLE_GRACE_SECONDS)
            for client in list(getattr(self, "_idle", ())):
                # Through a copy, so that its reader sees a plain end of input and no error.
                with suppress(OSError), client.dup() as copy:
                    copy.shutdown(socket.SHUT_RD)
