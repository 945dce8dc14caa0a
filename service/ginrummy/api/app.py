"""The Flask application."""

import json
from functools import cache

from flask import Flask, Request, Response
from flask.sessions import NullSession, SessionInterface, SessionMixin
from werkzeug.middleware.proxy_fix import ProxyFix

from ginrummy.api.edge import Edge
from ginrummy.api.openapi import Api
from ginrummy.api.pages import pages
from ginrummy.api.problems import handle_error
from ginrummy.api.routes import advice, events, games, health, seats
from ginrummy.play.context import Context


class _NoSessions(SessionInterface):
    """There are no cookies, so every request shares one empty session instead of making its own."""

    _NONE = NullSession()

    def open_session(self, app: Flask, request: Request) -> NullSession:
        return self._NONE

    def save_session(self, app: Flask, session: SessionMixin, response: Response) -> None:
        """Flask does not call this for a null session."""


def _assemble() -> tuple[Flask, Api]:
    app = Flask("ginrummy", static_folder=None)
    app.url_map.merge_slashes = False  # its redirect would be the one reply that is no problem
    api = Api(app)
    for module in (games, seats, events, advice, health):
        api.register_blueprint(module.routes)
    return app, api


@cache
def openapi_text() -> str:
    return json.dumps(_assemble()[1].document(), indent=2, ensure_ascii=False) + "\n"


def create_app(context: Context) -> Flask:
    app, _ = _assemble()
    app.extensions["ginrummy"] = context
    app.session_interface = _NoSessions()
    app.register_blueprint(pages)
    app.register_error_handler(Exception, handle_error)

    @app.get("/openapi.json")
    def openapi() -> Response:
        return Response(openapi_text(), content_type="application/json")

    wsgi_app = Edge(app.wsgi_app, context.settings)
    hops = context.settings.trusted_proxies
    proxied = ProxyFix(wsgi_app, x_for=hops, x_proto=hops, x_prefix=hops) if hops else wsgi_app
    app.wsgi_app = proxied  # type: ignore[method-assign]
    return app
