"""A relay in front of a server, which can stop carrying bytes without closing anything."""

import socket
import threading
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer


class Relay(ThreadingTCPServer):
    daemon_threads, request_queue_size = True, 128

    def __init__(self, upstream_port):
        super().__init__(("127.0.0.1", 0), _Carrying)
        self.port, self.upstream = self.server_address[1], ("127.0.0.1", upstream_port)
        self.is_whole = threading.Event()
        self.is_whole.set()
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    @contextmanager
    def partition(self):
        """What was sent meanwhile arrives late, after its sender has given up."""
        self.is_whole.clear()
        try:
            yield
        finally:
            self.is_whole.set()


class _Carrying(BaseRequestHandler):
    def handle(self):
        with socket.create_connection(self.server.upstream) as upstream:
            back = threading.Thread(target=self._carry, args=[upstream, self.request], daemon=True)
            back.start()
            self._carry(self.request, upstream)
            back.join()

    def _carry(self, source, target):
        with suppress(OSError):
            target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(65536):
                self.server.is_whole.wait()
                target.sendall(data)
        with suppress(OSError):
            target.shutdown(socket.SHUT_WR)
