"""The Flask application."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Response
from werkzeug.middleware.proxy_fix import ProxyFix

from ginrummy.messages import Message
from ginrummy.platform import metrics, parties
from ginrummy.platform.http.envelope import Envelope
from ginrummy.platform.http.gate import Gate
from ginrummy.platform.http.pages import pages
from ginrummy.platform.http.problems import Refused, handle_error
from ginrummy.platform.http.routes import BoundRoutes
from ginrummy.platform.http.sharing import Turns


def create_app(
    gate: Gate,
    bound: Sequence[BoundRoutes],
    shortcuts: Sequence[Callable[[WSGIApplication], WSGIApplication]],
    documents: Mapping[str, Callable[[], str]],
    turns: Turns | None,
) -> WSGIApplication:
    """`documents` gives the text of each OpenAPI document by its file name."""
    app = Flask("ginrummy", static_folder=None)
    app.url_map.merge_slashes = False  # its redirect would be the one reply that is no problem
    app.extensions["gate"], settings = gate, gate.service.settings
    app.register_blueprint(pages)
    for routes, deps in bound:
        app.register_blueprint(routes, url_defaults={"deps": deps})
    for operation in (each for routes, _ in bound for each in routes.operation_ids):
        metrics.REQUESTS.labels(operation, 201 if operation.startswith("create") else 200)
        for failure in (500, 503):  # an alert misses the first failure of a series that is new
            metrics.REQUESTS.labels(operation, failure)
    app.register_error_handler(Exception, handle_error)
    for name, text in documents.items():
        app.add_url_rule(f"/{name}", name, partial(_send_json, text))

    inner: WSGIApplication = app.wsgi_app
    for shortcut in shortcuts:
        inner = shortcut(inner)

    def in_turn(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        parties.current.set(party := gate.party_of(environ))
        if turns is None or turns.wait_for_turn(party, environ):
            return inner(environ, start_response)
        with app.request_context(environ):
            refusal = Refused("rate_limited", Message("over_share_of_time"), retry_after=1)
            return handle_error(refusal)(environ, start_response)

    wsgi_app = Envelope(in_turn, settings)
    hops = settings.trusted_proxies
    return ProxyFix(wsgi_app, x_for=hops, x_proto=hops, x_prefix=hops) if hops else wsgi_app


def _send_json(text: Callable[[], str]) -> Response:
    return Response(text(), content_type="application/json")
