"""Playing in a browser as a person would: by what is on the page."""

import os
import time
from itertools import cycle
from pathlib import Path

from tests.harness.processes import ROOT

PHONE = (375, 667)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def hurry(page):
    page.locator("gin-rummy-table").evaluate("table => table.setAttribute('pace', 0)")


# One look at the whole table, since it may change between two.
_NEXT_STEP = """table => {
  const has = (selector) => table.shadowRoot.querySelector(selector) !== null;
  if (has("dialog[open] table")) return null;
  if (has("dialog[open]")) return has("dialog .shown") ? "showdown" : "dead";
  if (has(".knockable")) return "knock";
  if (has(".deadwood .card:enabled")) return "discard";
  return has(".draw_stock:enabled, [data-key=Pass]:enabled") ? "draw" : null;
}"""


def act(page, *, keep_showdowns=False):
    """Do one thing, if there is one to do, and say what."""
    step = page.locator("gin-rummy-table").evaluate(_NEXT_STEP)
    if step == "dead" or (step == "showdown" and not keep_showdowns):
        button(page, "Continue").click()
    elif step in ("knock", "discard"):
        card = page.locator(".knockable" if step == "knock" else ".deadwood .card:enabled").last
        card.click(position={"x": 8, "y": 20})
        button(page, step.capitalize()).click()
    elif step == "draw":
        page.locator(".draw_stock:enabled, [data-key=Pass]:enabled").click()
    else:
        page.wait_for_timeout(20)
    return step


def play_until(done, *pages, **options):
    give_up_at = time.monotonic() + 240
    for page in cycle(pages):
        assert time.monotonic() < give_up_at
        if done():
            return
        act(page, **options)


def is_over(page):
    return page.locator("dialog[open] table").count() > 0


def inspect(page, name):
    """Fail on serious accessibility findings or sideways scrolling. SCREENSHOTS keeps a picture."""
    page.wait_for_timeout(400)
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}-{page.viewport_size['width']}.png"))
    page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text())
    findings = page.evaluate("axe.run({ preload: false })")["violations"]
    serious = [f for f in findings if f["impact"] in ("serious", "critical")]
    assert not serious, [(f["id"], [node["html"][:120] for node in f["nodes"]]) for f in serious]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
