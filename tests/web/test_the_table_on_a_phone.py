"""The hand's room, the showdown, sounds, layoffs, emotes, and watching."""

import re

import pytest
from playwright.sync_api import expect

from tests.harness.games import CLUB, GIN, KNOCK_DEAL, cards
from tests.harness.pages import (
    box_of,
    button,
    cards_of,
    chosen,
    confirm,
    go_gin,
    in_view,
    link,
    settled,
    still,
    tap,
    waiting_for,
)
from tests.harness.people import guest, seated
from tests.harness.processes import eventually
from tests.harness.screens import STILL, say

# By the sizes of their groups, the deadwood last.
HANDS = {
    "0 melds": "AC 3D 5H 7S 9C JD KH 2S 4C 6D 8H",
    "3+8": "AC AD AH 7S 9C JD KH 2S 4C 6D 8H",
    "3+3+5": "AC AD AH 7S 8S 9S KH QD 4C 6D 8H",
    "3+3+3+2": "AC AD AH 7S 8S 9S KH KD KC 6D 8H",
    "4+3+3+1": "AC AD AH AS 7S 8S 9S KH KD KC 6D",
    "3+4+3+1": "AC AD AH 6S 7S 8S 9S KH KD KC 4D",
    "4+4+3": "AC AD AH AS 7S 7H 7D 7C KH KD KC",
    "3+5+3": "AC AD AH 5S 6S 7S 8S 9S KH KD KC",
    "11": "AS 2S 3S 4S 5S 6S 7S 8S 9S TS JS",
}
# For each card: the width and the height, from its corner, on which a tap reaches it.
STRIPS = """cards => cards.map((card) => {
  const { x, y, width, height } = card.getBoundingClientRect();
  const hits = (dx, dy) => card.contains(card.getRootNode().elementFromPoint(x + dx, y + dy));
  const steps = (length) => Array.from({ length: Math.floor(length) }, (_, n) => n + 0.5);
  return [steps(width).filter((dx) => hits(dx, 20)).length,
          steps(height).filter((dy) => hits(20, dy)).length];
})"""
HEAR = """window.notes = 0;
for (const { prototype } of [OscillatorNode, AudioBufferSourceNode]) {
  const { start } = prototype;
  prototype.start = function (...args) { notes++; start.apply(this, args) };
}"""


def dealt_eleven(north, south, held, **request):
    *hand, last = cards(held)
    others = [r + s for r in "QT532" for s in "CDH" if r + s not in held][:10]
    deal = {"hands": [hand, others], "upcard": last}
    return seated(
        north, south, deals=[deal], first_dealer=1, rules={"eleven_cards": True}, **request
    )


def test_each_of_eleven_cards_has_40_px_to_tap_at_390(north, south, new_page):
    page = new_page(north.url, (390, 664), north, **STILL)
    for name, held in HANDS.items():
        page.goto(f"{north.url}/#game={dealt_eleven(north, south, held).id}")
        waiting_for(page, lambda held=held: set(cards_of(page)) == set(cards(held)))
        settled(page)
        for height in (664, 844):
            page.set_viewport_size({"width": 390, "height": height})
            strips = page.locator(".hand .card").evaluate_all(STRIPS)
            assert min(map(min, strips)) >= 40, (name, height, strips)


@pytest.mark.any_screen
def test_the_table_fits_a_phone_of_any_height_upright_and_sideways(north, south, phone):
    table = dealt_eleven(north, south, HANDS["3+3+5"], hints=True, clock={"turn_seconds": 600})
    south.befriend(north)
    page = phone(north, f"game={table.id}", **STILL)
    page.locator("#needs a").wait_for()
    upright = [(w, h) for w in (320, 360, 390, 430) for h in range(568, 940, 31)]
    for width, height in [*upright, (568, 320), (667, 331), (740, 340), (844, 390), (932, 430)]:
        page.set_viewport_size({"width": width, "height": height})
        size = page.evaluate(
            "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
        )
        assert size == [width, height]


def test_melds_are_grouped_and_knock_is_unlike_discard(north, south, phone):
    page = phone(north, f"game={dealt_eleven(north, south, HANDS['3+3+3+2']).id}", **STILL)
    expect(page.locator(".hand .meld")).to_have_count(3)
    first, second = (box_of(each) for each in page.locator(".hand .meld").all()[:2])
    assert second["x"] - first["x"] - first["width"] >= 8
    tap(page, "8H")
    look = "b => ['backgroundColor', 'borderRadius'].map((name) => getComputedStyle(b)[name])"
    discard, knock = (button(page, name).evaluate(look) for name in ("Discard", "Knock"))
    assert not set(discard) & set(knock)


def test_a_card_is_dragged_into_the_other_tier(north, south, phone):
    page = phone(north, f"game={dealt_eleven(north, south, HANDS['0 melds']).id}", **STILL)
    before = cards_of(page)
    start, end = (box_of(page.locator(f"[data-key='{card}']")) for card in (before[-1], before[1]))
    page.mouse.move(start["x"] + 10, start["y"] + 30)
    page.mouse.down()
    page.mouse.move(end["x"] + 4, end["y"] + 30, steps=4)
    page.mouse.up()
    expect(page.locator(".hand .card").nth(1)).to_have_attribute("data-key", before[-1])


@pytest.mark.any_screen
def test_the_eleven_card_deal_says_how_it_begins(north, south, phone):
    table = dealt_eleven(north, south, HANDS["0 melds"])
    page = phone(north, f"game={table.id}", **STILL)
    expect(page.locator(".prompt")).to_have_text(
        say("You were dealt {n} cards, so you begin with a discard.", n=11)
    )
    tap(page, "KH")
    button(page, "Discard").click()
    eventually(lambda: table.view()["discard_pile"] == ["KH"])


@pytest.fixture
def knocked(north, south):
    table = seated(south, north, deals=[KNOCK_DEAL], first_dealer=1, rules=CLUB)
    table.move(0, "knock", card="KD")
    return table


@pytest.mark.any_screen
def test_laying_off_by_hand(knocked, north, phone):
    page = phone(north, f"game={knocked.id}", **STILL)
    expect(page.locator(".knocked .card")).to_have_count(10)
    in_view(page.locator(".knocked"))
    button(page, "Lay off nothing").click()
    confirm(page, "Go back")
    settled(page)
    for card in ("7H", "7C"):
        tap(page, card)
    page.locator("[data-key=lay_off]").click()
    refusal = "The knocker's melds have no place for {cards}. Tap a card to take it back."
    expect(page.locator(".notice")).to_have_text(say(refusal, cards="7♣\ufe0e"))
    assert sorted(chosen(page)) == ["7C", "7H"]
    tap(page, "7C")
    page.locator("[data-key=lay_off]").click()
    shown = eventually(lambda: knocked.view()["last_hand"])["players"][1]
    assert (shown["layoffs"], shown["melds"]) == (["7H"], [["AC", "2C", "3C"]])


def test_at_a_showdown_layoffs_move_to_their_melds_and_the_points_count_up(knocked, north, phone):
    page = phone(north, f"game={knocked.id}")
    page.locator("gin-rummy-table").evaluate("""(table) => {
      window.counted = new Set(), window.places = new Set();
      const look = () => {
        const [score, card] = [".rose", ".laid"].map((s) => table.shadowRoot.querySelector(s));
        if (score) counted.add(score.textContent);
        if (score) places.add(Math.round(card.getBoundingClientRect().y));
        requestAnimationFrame(look);
      };
      look();
    }""")
    button(page, "Do it for me").click()
    button(page, "Lay off 3 cards").click()
    page.locator(".laid").first.wait_for(state="attached")
    still(page)
    expect(page.locator(".rose")).to_have_text("20")
    counted = list(map(int, page.evaluate("[...counted]")))
    assert (counted[0], counted, len(counted) > 2) == (0, sorted(counted), True)
    assert page.evaluate("places.size") > 2
    melds = page.locator(".shown.winner .group:has(.laid)")
    keys = "groups => groups.map((g) => [...g.children].map((card) => card.dataset.key).join(' '))"
    assert melds.evaluate_all(keys) == ["4H 5H 6H 7H 8H", "9C 9D 9H 9S"]


@pytest.mark.parametrize(("wish", "moves"), [("no-preference", True), ("reduce", False)])
def test_gin_and_a_won_game_are_celebrated(north, south, phone, wish, moves):
    table = seated(north, south, deals=[GIN], first_dealer=1, rules={"target_score": 50})
    winner, loser = (
        phone(each, f"game={table.id}", reduced_motion=wish) for each in (north, south)
    )
    winner.locator("dialog").evaluate("""(dialog) => {
      window.showers = 0;
      const count = (changes) => changes.flatMap((c) => [...c.addedNodes])
        .filter((n) => n.matches(".confetti")).length;
      new MutationObserver((changes) => (showers += count(changes)))
        .observe(dialog, { childList: true });
    }""")
    go_gin(table)
    for page in (winner, loser):
        expect(page.locator(".emblem")).to_have_text("Gin")
        moving = page.locator("dialog").evaluate("d => d.getAnimations({ subtree: true }).length")
        assert moves or not moving
        button(page, "Continue").click()
        page.locator("dialog table").wait_for()
    assert [page.locator(".emblem").count() for page in (winner, loser)] == [1, 0]
    assert winner.evaluate("showers") == 2 * moves


def test_sounds_have_a_switch_that_is_remembered(north, south, new_page):
    table = north.challenge(south, first_dealer=1)
    page = new_page(f"{north.url}/#game={table.id}", person=north, script=HEAR, **STILL)
    page.locator(".draw_discard").click()
    waiting_for(page, lambda: page.evaluate("notes"))
    button(page, "Sounds").click()
    page.reload()
    expect(button(page, "Sounds")).to_have_attribute("aria-pressed", "false")
    page.locator(".deadwood .playable").first.click(position={"x": 8, "y": 20})
    button(page, "Discard").click()
    expect(page.locator(".prompt")).to_have_text("South to play…")
    assert page.evaluate("notes") == 0


def test_a_hint_is_one_line_that_opens_for_more(north, south, phone):
    page = phone(north, f"game={dealt_eleven(north, south, HANDS['0 melds'], hints=True).id}")
    before = box_of(page.locator(".hand"))
    button(page, "Hint").click()
    expect(line := page.locator(".hint summary")).to_have_text(
        re.compile(r"^Discard \w+.\ufe0e\. Why\?$")
    )
    assert box_of(line)["height"] < 32
    expect(page.locator(".hint p")).to_be_hidden()
    line.click()
    in_view(page.locator(".hint p"))
    assert box_of(page.locator(".hand")) == before


@pytest.mark.any_screen
def test_an_emote_reaches_the_other_seat(north, south, phone):
    table = north.challenge(south)
    sender, other = (phone(each, f"game={table.id}") for each in (north, south))
    button(sender, "Say something").click()
    button(sender, "Good luck!").click()
    expect(bubble := other.locator(".opponent .bubble")).to_have_text(say("Good luck!"))
    expect(bubble).to_be_in_viewport(ratio=0.99)
    expect(other.get_by_role("log")).to_contain_text(f"North: {say('Good luck!')}")
    expect(button(sender, "Say something")).to_be_focused()


@pytest.mark.any_screen
def test_a_friend_is_watched_with_showdowns_and_no_hidden_card(client, north, south, phone):
    table = seated(north, south, deals=[GIN], first_dealer=1)
    (friend := guest(client)).befriend(north), north.befriend(friend)
    page = phone(friend, "friends", **STILL)
    link(page, "Watch").click()
    expect(page.locator(".bar")).to_contain_text(say("you are watching"))
    expect(page.locator(".felt .card:not(.card-back)")).to_have_count(1)
    expect(page.locator(".own .name")).to_have_text("North")
    go_gin(table)
    expect(page.locator("dialog h2")).to_contain_text(say("{name} went gin!", name="North"))
