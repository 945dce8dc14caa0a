"""Calling a WSGI application as if through `http.client`. Each request runs in a greenlet."""

import socket
from email.message import Message
from io import BytesIO
from urllib.parse import unquote

import gevent
from gevent.event import Event

PATIENCE_SECONDS = 20  # only a test that is about to fail waits so long


class WsgiAddress:
    """`catch_up` hands the service its wake-ups. It is called before a client waits for them."""

    def __init__(self, service, application, catch_up):
        self.service, self.application, self.catch_up = service, application, catch_up

    def connect(self):
        return _Exchange(self)


class _Exchange:
    """Both the connection and its response."""

    def __init__(self, address):
        self._address, self._changed, self._sockets, self._failure = address, Event(), (), None
        self.status, self.headers, self._unread, self._is_whole = None, Message(), b"", False

    def request(self, method, target, body, headers):
        path, _, query = target.partition("?")
        content = body.encode() if isinstance(body, str) else body or b""
        environ = {
            **{_variable(name): value for name, value in headers.items()},
            "REQUEST_METHOD": method,
            "PATH_INFO": unquote(path, "latin-1"),
            "QUERY_STRING": query,
            "CONTENT_LENGTH": str(len(content)),
            "SERVER_NAME": "localhost",
            "SERVER_PORT": "80",
            "SERVER_PROTOCOL": "HTTP/1.1",
            "REMOTE_ADDR": "127.0.0.1",
            "wsgi.url_scheme": "http",
            "wsgi.input": BytesIO(content),
        }
        if path.endswith("/stream") or "wait=" in query:  # the service watches for a hang-up
            self._sockets = _, environ["gunicorn.socket"] = socket.socketpair()
        self._serving = gevent.spawn(self._serve, environ)
        if path.endswith("/hint"):
            gevent.spawn(self._address.service.work_out_hints, until=self._serving.ready)

    def getresponse(self):
        self._wait_until(lambda: self.status)
        return self

    def read(self):
        self._wait_until(lambda: self._is_whole)
        content, self._unread = self._unread, b""
        return content

    def readline(self):
        self._wait_until(lambda: self._is_whole or b"\n" in self._unread)
        line, end, self._unread = self._unread.partition(b"\n")
        return line + end

    def __iter__(self):
        return iter(self.readline, b"")

    def close(self):
        """Hang up, and return once the service has noticed."""
        for each in self._sockets:
            each.close()
            self._serving.get(timeout=PATIENCE_SECONDS)

    def _serve(self, environ):
        def start_response(status, headers, exc_info=None):
            self.status = int(status[:3])
            for name, value in headers:
                self.headers[name] = value

        body = self._address.application(environ, start_response)
        try:
            for piece in body:
                self._unread += piece
                self._changed.set()
        except Exception as error:
            self._failure = ConnectionResetError(f"The reply was cut off by {error!r}.")
        finally:
            getattr(body, "close", lambda: None)()
            self._is_whole = True
            self._changed.set()
            self._address.catch_up()

    def _wait_until(self, is_ready):
        while not is_ready():
            if self._sockets:
                self._address.catch_up()
            self._changed.clear()
            patience = PATIENCE_SECONDS if self._sockets else None  # other requests always end
            assert self._changed.wait(patience), "The service sends nothing more."
        if self._failure:
            raise self._failure


def _variable(header):
    name = header.upper().replace("-", "_")
    return name if name == "CONTENT_TYPE" else f"HTTP_{name}"
