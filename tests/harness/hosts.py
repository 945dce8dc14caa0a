"""Other sites, which have the elements in their pages."""

import re
from contextlib import contextmanager

from tests.harness.people import LocalServer, QuietHandler
from tests.harness.processes import ROOT

HOST_SCRIPT = """
window.heard = [];
for (const type of ["gin-event", "gin-end", "gin-error"])
  document.addEventListener(type, (event) => heard.push([type, event.detail]));
document.addEventListener("gin-rematch", (event) => {
  event.preventDefault();
  heard.push([event.type]);
});
"""


@contextmanager
def host_site(service, game_id, token, styles="", language="en", number=0, copies=1):
    """Another origin, serving the snippet and the policy from docs/reference/elements.md."""
    manual = (
        (ROOT / "docs/reference/elements.md")
        .read_text()
        .replace("https://gin.example.com", service.url)
    )
    snippet = re.findall("```html\n(.*?)```", manual, re.S)[number] * copies
    snippet = snippet.replace("GAME_ID", game_id)
    for each in token.split():
        snippet = re.sub("(SEAT|PLAYER)_TOKEN", each, snippet, count=1)
    policy = re.search("Content-Security-Policy: (.*)", manual)[1]
    head = (
        '<title>Host</title><link rel="stylesheet" href="host.css"><script src="host.js"></script>'
    )
    box = '<input aria-label="Chat">'
    files = {
        "/": (
            "text/html",
            f'<!doctype html><html lang="{language}">{head}<nav>{box}</nav><main>{snippet}</main>',
        ),
        "/host.css": ("text/css", "gin-rummy-table { --gin-felt: rgb(20, 40, 90) }" + styles),
        "/host.js": ("text/javascript", HOST_SCRIPT),
    }

    with serving(files, policy) as url:
        yield url


@contextmanager
def serving(files, policy):
    """`files` has a media type and a text for each path."""

    class Handler(QuietHandler):
        def do_GET(self):
            kind, text = files.get(self.path.partition("?")[0], ("text/plain", ""))
            self.send_response(200)
            self.send_header("Content-Type", f"{kind}; charset=utf-8")
            self.send_header("Content-Security-Policy", policy)
            self.end_headers()
            self.wfile.write(text.encode())

    with LocalServer(0, Handler) as server:
        yield f"{server.url}/"
