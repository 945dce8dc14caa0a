"""The site, the console and the interactive docs, served from installed packages."""

from importlib.resources import files

from flask import Blueprint, Response, redirect, send_from_directory
from werkzeug import Response as BaseResponse

_WEB = str(files("ginrummy") / "web")
_SWAGGER_UI = str(files("flask_swagger_ui") / "dist")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'{}; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)

pages = Blueprint("pages", __name__)


def _send(folder: str, name: str, more_styles: str = "") -> Response:
    response = send_from_directory(folder, name)
    response.headers["Content-Security-Policy"] = _POLICY.format(more_styles)
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "no-referrer"
    return response


@pages.get("/")
def table() -> Response:
    return _send(_WEB, "index.html")


@pages.get("/console")
def console() -> Response:
    return _send(_WEB, "console.html")


@pages.get("/<any(console, docs):page>/")
def without_the_slash(page: str) -> BaseResponse:
    """A page names its files from its own address."""
    return redirect(f"../{page}", 308)


@pages.get("/web/<path:name>")
def web_file(name: str) -> Response:
    return _send(_WEB, name)


@pages.get("/docs")
def docs() -> Response:
    return _send(_WEB, "docs.html", " 'unsafe-inline'")  # Swagger UI styles its elements inline


@pages.get("/docs/<any('swagger-ui.css', 'swagger-ui-bundle.js'):name>")
def docs_file(name: str) -> Response:
    return _send(_SWAGGER_UI, name)
