"""Ratings, tournaments and the daily deal."""

import re

from playwright.sync_api import expect

from tests.harness.pages import MARKUP, button, cards_of, choose, confirm, link
from tests.harness.people import guest
from tests.harness.processes import eventually


def test_a_rated_match_reaches_the_leaderboard_and_the_profile(service, new_page, north, south):
    pages = [new_page(service.url, person=each) for each in (north, south)]
    for page in pages:
        choose(page, preset="straight")
        button(page, "Rated match").click()
    page = pages[0]
    cards_of(page)
    expect(page.locator(".kind")).to_contain_text("rated")
    south.resign(page.url.rpartition("=")[2])
    eventually(lambda: north.profile()["ratings"] and south.profile()["ratings"])

    page.goto(f"{service.url}/#leaderboard")
    expect(page.locator("tbody .name")).to_have_text(["North", "South"])
    link(page, "North").click()
    expect(page.get_by_role("img", name=re.compile(r"went from 1500 to 15\d\d"))).to_be_visible()
    expect(page.locator(".stats dd").nth(1)).to_have_text("1")
    page.get_by_label("Your name").fill(MARKUP)
    button(page, "Save").click()
    expect(page.locator("h2").first).to_have_text(MARKUP)
    button(page, "Delete my player").click()
    expect(page.locator("dialog h2")).to_have_text(f"Delete {MARKUP} for good?")
    confirm(page, "Delete my player")
    eventually(lambda: south.get(f"/v1/players/{north.id}").status == 404)


def test_a_tournament_is_made_shared_entered_and_leads_to_each_game(
    service, client, new_page, north, south
):
    page = new_page(f"{service.url}/#tournaments", person=north)
    page.get_by_role("textbox", name="Name").fill(MARKUP)
    page.get_by_label("Format").select_option("knockout")
    button(page, "Make the tournament").click()
    button(page, "Enter").click()
    address = page.get_by_label("Share this link").input_value()
    other = new_page(address, person=south)
    expect(other.locator("h2").first).to_have_text(MARKUP)
    expect(button(other, "Start now")).to_have_count(0)
    button(other, "Enter").click()
    rest = [guest(client, name) for name in ("East", "West")]
    for each in rest:
        each.post(f"/v1/tournaments/{address.rpartition('=')[2]}/entries")
    expect(page.locator("tbody tr")).to_have_count(4)
    button(page, "Start now").click()
    confirm(page, "Start now")
    cards_of(page), cards_of(other)

    rivals = {each.id: each for each in (*rest, south)}
    for round in (1, 2):
        playing = page.url
        path = f"/v1/tournaments/{address.rpartition('=')[2]}/games?round={round}"
        for game in north.get(path)["games"]:
            next(rivals[id] for id in game["player_ids"] if id in rivals).resign(game["id"])
        button(page, "Close").click()
        link(page, "Standings").click()
        page.locator("[data-key=resign], .round:nth-child(2) .won").first.wait_for()
        expect(page).not_to_have_url(playing)
    expect(page.get_by_text("You won the tournament!")).to_be_visible()
    expect(page.locator(".pair")).to_have_count(3)


def test_the_daily_deal_is_played_once_and_ranked(service, new_page, north):
    page = new_page(service.url, person=north)
    link(page, "Daily deal").click()
    button(page, "Play").click()
    cards_of(page)
    expect(button(page, "Hint")).to_have_count(0)
    game_id = page.url.rpartition("=")[2]
    page.go_back()
    expect(link(page, "Play your game")).to_be_visible()
    north.table(game_id).play()
    expect(page.locator("tr:has(.me) td").last).to_have_text(re.compile(r"\d"))
    expect(page.get_by_text(re.compile("^Play( your game)?$"))).to_have_count(0)
