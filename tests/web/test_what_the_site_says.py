"""Home, tournaments, boards and the review say what really applies."""

import re
import time

import pytest
from playwright.sync_api import expect

from tests.harness.client import Client
from tests.harness.events import Event
from tests.harness.games import GIN
from tests.harness.pages import (
    button,
    choose,
    field,
    go_gin,
    inspect,
    link,
)
from tests.harness.people import guest, guests, seated
from tests.harness.processes import eventually
from tests.harness.screens import LANGUAGE, pattern, say

pytestmark = pytest.mark.any_screen


def test_rows_tell_games_apart(service, north, south, new_page):
    go_gin(seated(north, south, deals=[GIN], first_dealer=1, rules={"target_score": 50}))
    north.resign(south.challenge(north, accepted=False).id)
    page = new_page(service.url, person=north)
    expect(page.locator(".list li")).to_have_text(
        [re.compile(rf"{say('Classic')} · 92.0 · .*\d{{4}}")]
    )


def test_home_says_which_options_apply(service, north, new_page):
    page = new_page(service.url, person=north)
    choose(page, seats=4)
    choose(page, seats=2, clock=120, target=50)
    expect(page.locator("[name=preset]")).to_have_value("classic")
    button(page, "Play a bot").click()
    link(page, "Home").click()
    expect(page.locator("form .about")).to_have_text(
        re.compile(f"^{say('Classic')}.* 50.* 2 minut")
    )
    rated = say("A rated match is always played to {target}.", target=100)
    expect(page.locator("form .caution")).to_contain_text(rated)
    button(page, "Use the usual options").click()
    expect(page.locator("form .caution")).to_be_hidden()


def test_a_shared_link_has_no_language_and_whoever_enters_gives_a_name(
    service, north, south, new_page
):
    cup = Event(south.client, [south], format="knockout", clock={"turn_seconds": 600})
    page = new_page(f"{service.url}/?lang={LANGUAGE}#tournament={cup.get()['id']}", person=north)
    assert "lang" not in field(page, "Share this link").input_value()
    field(page, "Your name").fill("Renamed")
    button(page, "Enter").click()
    expect(page.locator(".me")).to_have_text("Renamed")
    link(page, "Gin Rummy").click()
    link(page, "Cup").click()
    button(page, "Withdraw").click()
    expect(page.locator("tbody tr")).to_have_count(1)


def test_a_bracket_has_its_byes_and_a_cancelled_tournament_no_places(
    service, client, north, south, new_page
):
    cup = Event(
        south.client, [south, *guests(client, 2)], format="knockout", clock={"turn_seconds": 600}
    )
    cup.start()
    page = new_page(f"{service.url}/#tournament={cup.get()['id']}", person=north)
    expect(page.locator(".pair", has_text=say("has a bye"))).to_have_count(1)
    south.call("DELETE", cup.path)
    page = new_page(page.url, person=south)
    expect(page.get_by_text(say("It was cancelled, so nobody has a place."))).to_be_visible()


def test_the_daily_deal_at_midnight(traveller, new_page):
    traveller.advance(86400 - time.time() % 86400 + 60)
    player = guest(Client(traveller.url))
    page = new_page(f"{traveller.url}/#tournament=daily", person=player)
    today = page.locator("h2").first.inner_text()
    playing = new_page(page.url, person=player)
    button(playing, "Play").click()
    expect(playing.locator(".facts")).to_have_text(
        say("Hand {number} of {hands}", number=1, hands=5)
    )
    reviewing = new_page(playing.url.replace("game=", "review="), person=player)
    sealed = "Others play the same hands until {time}, so the review opens then."
    expect(reviewing.get_by_role("alert")).to_have_text(pattern(sealed, time=r"[^T]+\d{4}, [^TZ]+"))
    traveller.advance(86400)
    expect(page.locator("h2").first).not_to_have_text(today)
    link(page, "The day before").click()
    expect(page.locator("h2").first).to_have_text(today)


def test_the_board_opens_on_the_players_rules_and_finds_them(service, client, north, new_page):
    for winner in guests(client, 24):
        north.resign(north.challenge(winner, rated=True, rules={"preset": "oklahoma"}).id)
    eventually(lambda: north.profile()["ratings"].get("oklahoma", {}).get("games") == 24)
    page = new_page(f"{service.url}/#leaderboard", person=north)
    expect(page.locator("[name=preset]")).to_have_value("oklahoma")
    link(page, "Find me").click()
    expect(link(page, "The top")).to_be_attached()
    expect(page.locator(".me")).to_be_in_viewport()
    page.goto(f"{service.url}/#player=me")
    page.set_viewport_size({"width": 320, "height": 568})
    labels = page.locator(".stats dt")
    expect(labels).to_have_count(6)
    assert labels.evaluate_all("all => all.every((each) => each.scrollWidth <= each.clientWidth)")


def test_boards_of_past_seasons_and_of_settled_ratings(apps, new_page):
    north, south = apps.guest("North", "rival"), apps.guest("South", "rival")
    south.resign(north.challenge(south, rated=True).id)
    eventually(lambda: north.profile()["ratings"] and south.profile()["ratings"])
    apps.rival.post("/v1/seasons", {"name": "Spring"})
    page = new_page(f"{apps.service.url}/#leaderboard", person=north)
    empty = page.get_by_text(say("Nobody has played a rated game under these rules yet."))
    expect(empty).to_be_visible()
    page.locator("[name=season]").select_option("1")
    expect(page.locator("tbody .name")).to_have_text(["North", "South"])
    inspect(page, "past-season")
    page.locator("[name=who]").select_option("settled")
    expect(empty).to_be_visible()


def test_a_review_opens_on_the_worst_move_which_can_be_tried_again(north, south, sit):
    table = seated(north, south, deals=[GIN], first_dealer=1, rules={"max_hands": 1})
    table.move(0, "draw_discard")
    table.move(0, "discard", card="2S")  # it had gin
    table.play()
    page = sit(north, table)
    link(page, "Review").click()
    judgement = page.locator(".judgement")
    expect(judgement).to_contain_text(f"{say('Blunder')} {say('Discard {card}', card='2♠')}")
    expect(judgement).to_contain_text(
        say("Better: {move}.", move=say("Knock with {card}", card="K♦\ufe0e"))
    )
    for mark, rank, suit in (("played", "2", "spades"), ("better", say("king"), "diamonds")):
        name = say("{rank} of {suit}", rank=rank, suit=say(suit))
        expect(page.locator(f".card.{mark}")).to_have_attribute("aria-label", name)
    balance = (
        "Compared with the opponent, {name} stands at {skill} points by skill and {luck} by luck."
    )
    expect(page.get_by_role("img", name=pattern(balance))).to_be_visible()
    button(page, "Next move").click()
    expect(page.locator(".known").first).to_contain_text(say("Discards: {cards}", cards="2♠"))
    page.locator(".worst button").first.press("Enter")
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".steps span")).to_have_text(re.compile("^1 /"))
    button(page, "Next mistake").click()
    link(page, "Try it again").click()
    expect(page.locator(".prompt")).to_have_text(pattern("You have gin: choose {card}, and knock."))
    expect(page.locator(".opponent .name")).to_have_text(say("{level} bot", level=say("Expert")))
