"""Playing in a browser as a person would: by what is on the page."""

import os
import time
from itertools import cycle
from pathlib import Path

from playwright.sync_api import expect

from tests.harness.client import Table
from tests.harness.processes import ROOT, eventually
from tests.harness.screens import DESKTOP, NARROW, SIDEWAYS, TALL, named, say

# The table fills the window, with no room for a heading.
AXE = {"preload": False, "rules": {"page-has-heading-one": {"enabled": False}}}
DRAW = ".draw_stock:enabled, [data-key=pass]:enabled"


MARKUP = "<img src=x onerror=alert(1)>"


def go_gin(table, seat=0):
    if table.view()["turn"] != seat:
        table.move(1 - seat, "pass")
    table.move(seat, "draw_discard")
    assert table.move(seat, "knock", card="KD").status == 200


def against_bots(person, *levels, **request):
    players = [{"player_id": "me"}, *({"bot": level} for level in levels)]
    game = person.post("/v1/games", {"players": players, **request})["game"]
    return Table(person.client, game["id"], [{"seat": 0, "token": person.token}])


def button(page, name):
    return page.get_by_role("button", name=named(name))


def link(page, text, **values):
    return page.get_by_role("link", name=say(text, **values) if values else named(text))


def field(page, label):
    return page.get_by_label(named(label))


def hurry(page):
    page.locator("gin-rummy-table").evaluate("table => table.setAttribute('pace', 0)")


def settled(page):
    """Controls that have only just appeared ignore a press."""
    expect(page.locator(".settling")).to_have_count(0)


def still(page):
    """Wait for the end of all that moves, except what goes on for ever."""
    page.locator("*:not(svg *)").evaluate_all(
        """all => Promise.allSettled(all.flatMap((each) => each.getAnimations())
             .filter((each) => each.effect.getTiming().iterations === 1)
             .map((each) => each.finished))"""
    )


def in_view(part):
    """It is wholly inside the window, and nothing covers its middle."""
    expect(part).to_be_in_viewport(ratio=0.99)
    is_on_top = """part => {
      const { x, y, width, height } = part.getBoundingClientRect();
      const top = part.getRootNode().elementFromPoint(x + width / 2, y + height / 2);
      return part.contains(top);
    }"""
    eventually(lambda: part.evaluate(is_on_top))


def scroll_to_the_end(page):
    page.evaluate("scrollTo(0, document.documentElement.scrollHeight)")
    assert page.evaluate("scrollY") > 50


def confirm(page, label):
    page.locator("dialog[open]").get_by_role("button", name=named(label)).click()


def box_of(part):
    """A part that is redrawn while it is measured has no box, so it is looked for again."""
    return eventually(part.bounding_box)


def cards_of(page):
    page.locator(".hand").wait_for()
    return page.locator(".hand .card").evaluate_all("cards => cards.map(card => card.dataset.key)")


def choose(page, **options):
    """Unfold the home screen's options, and set some by their field's name."""
    page.locator("details").first.evaluate("details => details.open = true")
    for name, value in options.items():
        field = page.locator(f"[name={name}]")
        field.fill(value) if name == "name" else field.select_option(str(value))


# One look at the whole table, since it may change between two. After a press on a card, the table
# is redrawn by a timer, so the look waits for a timer too: before it, the old controls are there.
NEXT_STEP = """async table => {
  await new Promise((resolve) => setTimeout(resolve));
  const has = (selector) => table.shadowRoot.querySelector(selector) !== null;
  if (has("dialog[open] table")) return null;
  if (has("dialog[open]")) return "showdown";
  if (has(".knockable")) return "knock";
  if (has(".deadwood .playable")) return "discard";
  return has(".draw_stock:enabled, [data-key=pass]:enabled") ? "draw" : null;
}"""


def act(page):
    """Do one thing, if there is one to do, and say what."""
    step = page.locator("gin-rummy-table").evaluate(NEXT_STEP)
    if step == "showdown":
        page.locator("dialog .primary").click()
    elif step in ("knock", "discard"):
        card = page.locator(".knockable" if step == "knock" else ".deadwood .playable").last
        card.click(position={"x": 8, "y": 20})
        page.locator(f"[data-key={step}]").click()
    elif step == "draw":
        page.locator(DRAW).click()
    else:
        page.wait_for_timeout(20)
    return step


def play_until(done, *pages):
    """Some games are five times as long as most, so only a standstill is a failure."""
    acted_at = time.monotonic()
    for page in cycle(pages):
        if done():
            return
        if act(page):
            acted_at = time.monotonic()
        assert time.monotonic() < acted_at + 60, page.locator(".felt").inner_text()


def play_to_the_score_sheet(table, *pages, moves):
    """Make some moves on the pages, and the rest through the API, since a game is long."""
    first = version = table.view()["version"]
    turns = cycle(pages)
    while version < first + moves and table.view()["turn"] is not None:
        if eventually(lambda: act(next(turns))) in ("draw", "discard", "knock"):
            # A move that is still on its way would collide with the next one.
            eventually(lambda before=version: table.view()["version"] > before)
            version = table.view()["version"]
    table.play()
    for page in pages:
        close_showdowns(page)


def close_showdowns(page):
    """A page that is catching up still shows an old turn's controls, so those are left alone."""
    while True:
        page.locator("dialog[open]").wait_for()
        if is_over(page):
            return
        page.locator("dialog .primary").click()


def waiting_for(page, check):
    """The page goes on only while it is asked something."""
    return eventually(lambda: page.wait_for_timeout(30) or check())


def noting(selector):
    """A script for a new page. It keeps each text shown there, since a clock waits for no test."""
    return f"""
      window.noted = new Set();
      const attachShadow = Element.prototype.attachShadow;
      Element.prototype.attachShadow = function (options) {{
        const root = attachShadow.call(this, options);
        new MutationObserver(() => {{
          for (const part of root.querySelectorAll({selector!r}))
            if (part.checkVisibility()) noted.add(part.textContent);
        }}).observe(root, {{ subtree: true, childList: true, characterData: true }});
        return root;
      }};"""


def noted(page):
    return page.evaluate("[...noted].join('\\n')")


def is_over(page):
    return page.locator("dialog[open] table").count() > 0


def inspect(page, name):
    """Fail on accessibility findings, on sideways scrolling, or on a table that does not fit.

    With SCREENSHOTS set to a folder, it keeps a picture for each size.
    """
    own = page.viewport_size
    for width, height in (DESKTOP, TALL, NARROW, SIDEWAYS):
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), (name, width)
        if folder := os.environ.get("SCREENSHOTS"):
            language = page.evaluate("document.documentElement.lang")
            page.screenshot(path=Path(folder, f"{name}-{language}-{width}.png"), full_page=True)
        if page.locator(".at-table gin-rummy-table").count():
            assert page.evaluate("document.documentElement.scrollHeight") <= height, (name, width)
    page.set_viewport_size(own)
    if not page.evaluate("'axe' in window"):
        page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text())
    findings = page.evaluate("options => axe.run(options)", AXE)["violations"]
    assert not findings, [(f["id"], [node["html"][:120] for node in f["nodes"]]) for f in findings]


def tap(page, card):
    """On the strip that its neighbours leave in view, whether or not it can be played."""
    settled(page), still(page)
    page.locator(f".hand [data-key='{card}']").click(position={"x": 10, "y": 20}, force=True)


def chosen(page):
    """After a press on a card the table is redrawn by a timer, so this waits for a timer too."""
    page.evaluate("new Promise((resolve) => setTimeout(resolve))")
    cards = page.locator(".hand [aria-pressed=true]")
    return cards.evaluate_all("cards => cards.map(card => card.dataset.key)")


class Held:
    """Holds back the replies to some requests. The service has answered them already."""

    def __init__(self, page, url, method=None):
        self.page, self.url, self.method, self.replies = page, url, method, []
        self.is_holding = True
        page.route(url, self._hold)

    def _hold(self, route):
        if self.is_holding and self.method in (None, route.request.method):
            self.replies.append((route, route.fetch()))
        else:
            route.continue_()

    def wait(self):
        waiting_for(self.page, lambda: self.replies)

    def release(self):
        """It returns when the page has dealt with them."""
        self.wait()
        self.is_holding = False
        for route, reply in self.replies:
            with self.page.expect_event("requestfinished", lambda r, own=route.request: r == own):
                route.fulfill(response=reply)
        self.page.evaluate("new Promise((resolve) => setTimeout(resolve, 100))")


def lose_replies(page, url):
    """The service gets each change, and the page no answer. It gives the keys that were sent."""
    keys = []

    def lose(route):
        if route.request.method == "GET":
            return route.continue_()
        keys.append(route.request.headers.get("idempotency-key"))
        route.fetch()
        return route.abort()

    page.route(url, lose)
    return keys
