"""The Flask application."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from wsgiref.types import WSGIApplication

from flask import Flask, Request, Response
from flask.sessions import NullSession, SessionInterface, SessionMixin
from werkzeug.middleware.proxy_fix import ProxyFix

from ginrummy import metrics
from ginrummy.api.envelope import Envelope
from ginrummy.api.pages import pages
from ginrummy.api.problems import handle_error
from ginrummy.api.routes import Routes
from ginrummy.api.service import Service


class _NoSessions(SessionInterface):
    """There are no cookies, so every request shares one empty session instead of making its own."""

    _NONE = NullSession()

    def open_session(self, app: Flask, request: Request) -> NullSession:
        return self._NONE

    def save_session(self, app: Flask, session: SessionMixin, response: Response) -> None:
        """Flask does not call this for a null session."""


def create_app(
    service: Service, all_routes: Sequence[Routes], documents: Mapping[str, Callable[[], str]]
) -> Flask:
    """`documents` gives the text of each OpenAPI document by its file name."""
    app = Flask("ginrummy", static_folder=None)
    app.url_map.merge_slashes = False  # its redirect would be the one reply that is no problem
    app.extensions["ginrummy"] = service
    app.session_interface = _NoSessions()
    app.register_blueprint(pages)
    for routes in all_routes:
        app.register_blueprint(routes)
    for operation in (each for routes in all_routes for each in routes.operation_ids):
        metrics.REQUESTS.labels(operation, 201 if operation.startswith("create") else 200)
        for failure in (500, 503):  # an alert misses the first failure of a series that is new
            metrics.REQUESTS.labels(operation, failure)
    app.register_error_handler(Exception, handle_error)
    for name, text in documents.items():
        app.add_url_rule(f"/{name}", name, partial(_send_json, text))

    inner: WSGIApplication = app.wsgi_app
    for shortcut in service.shortcuts:
        inner = shortcut(inner)
    wsgi_app = Envelope(inner, service.settings)
    hops = service.settings.trusted_proxies
    proxied = ProxyFix(wsgi_app, x_for=hops, x_proto=hops, x_prefix=hops) if hops else wsgi_app
    app.wsgi_app = proxied  # type: ignore[method-assign]
    return app


def _send_json(text: Callable[[], str]) -> Response:
    return Response(text(), content_type="application/json")
