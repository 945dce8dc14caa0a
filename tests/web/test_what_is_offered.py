"""A screen offers only what can work, and says what applies."""

import re

import pytest
from playwright.sync_api import expect

from tests.harness.client import Client
from tests.harness.events import Event, in_seconds
from tests.harness.games import GIN
from tests.harness.pages import (
    against_bots,
    button,
    cards_of,
    choose,
    field,
    go_gin,
    in_view,
    inspect,
    link,
    tap,
    waiting_for,
)
from tests.harness.people import guest, guests, seated
from tests.harness.processes import eventually
from tests.harness.screens import SIDEWAYS, STILL, pattern, say

pytestmark = pytest.mark.any_screen

WHY = {"reason": "Ticket 7"}


def level(name):
    return say("{level} bot", level=say(name))


def threw_gin_away(north):
    table = against_bots(
        north,
        "easy",
        deals=[GIN] * 2,
        first_dealer=1,
        rules={"max_hands": 2, "next_dealer": "loser", "target_score": 250},
    )
    go_gin(table)
    table.move(0, "draw_discard")
    table.move(0, "discard", card="2S")
    table.play()
    return table


def test_trying_again_is_practice_against_the_same_bot_with_a_comparison(north, phone):
    table = threw_gin_away(north)
    page = phone(north, f"review={table.id}", **STILL)
    page.get_by_text(say("Try it again")).click()
    expect(page.locator(".opponent .name")).to_have_text(level("Easy"))
    in_view(page.get_by_text(say("Practice: hand {number} again", number=2)))
    tap(page, "KD")
    button(page, "Knock").click()
    button(page, "Continue").click()
    text = page.locator(".lesson .panel p")
    expect(text).to_contain_text(pattern("The first time, {outcome}."))
    expect(text).to_contain_text(pattern("This time, {outcome}.", outcome=".* 92 .*"))
    button(page, "Once more").click()
    expect(page.locator(".knockable").first).to_be_visible()
    link(page, "Back to the review").click()
    expect(page.locator(".judgement")).to_contain_text(say("Blunder"))
    waiting_for(page, lambda: not north.games("?status=playing"))


def test_practice_and_lessons_stay_out_of_the_lists_on_any_device(client, north, phone):
    table = threw_gin_away(north)
    decision = next(e["id"] for e in table.events() if e["type"] == "drew_discard")
    north.post("/v1/games", {"from": {"game_id": table.id, "event_id": decision}})
    north.post("/v1/games", client.get("/v1/lessons")["lessons"][0]["game"])
    page = phone(north)
    expect(link(page, "Review")).to_have_count(1)
    expect(page.locator(".list li")).to_have_count(1)


def test_a_reviews_position_has_its_score_and_the_review_the_chances(north, phone):
    page = phone(north, f"review={threw_gin_away(north).id}")
    position = page.locator(".stepper")
    expect(position).to_contain_text(say("score {score}", score="92\u20130"))
    expect(position).to_contain_text(say("Deadwood {points}", points=10))
    expect(position).to_contain_text(say("knock at {limit} or less", limit=9))
    chances = page.locator(".panel", has_text=say("The chance of winning"))
    expect(chances.locator("circle")).to_have_count(3)
    expect(chances).to_contain_text(re.compile(r"North.* 50 ?%.* [6-9]\d ?%"))


def test_a_lesson_answers_a_card_that_it_does_not_allow(north, phone):
    page = phone(north, "lesson=melds", **STILL)
    page.locator(".draw_discard").click()
    page.locator(".playable").first.wait_for()
    tap(page, "4H")
    in_view(page.locator(".notice"))
    expect(page.locator(".notice")).to_have_text(
        say("Not that one. The lesson says what to do now.")
    )
    link(page, "Home").click()
    expect(link(page, "New to gin rummy? Take the short lessons.")).to_be_visible()


def test_a_lesson_held_sideways_shows_the_whole_hand(north, new_page):
    page = new_page(f"{north.url}/#lesson=melds", SIDEWAYS, north, **STILL)
    for part in (".hand", ".lesson .panel p", ".draw_discard"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_a_single_hand_is_not_called_a_game(north, south, phone):
    table = seated(north, south, deals=[GIN], first_dealer=1, rules={"max_hands": 1})
    go_gin(table)
    expect(phone(north, f"game={table.id}").locator(".prompt")).to_have_text(
        say("You won the hand!")
    )


def test_home_names_the_bot_the_table_its_rules_and_the_end_a_new_game(north, phone):
    page = phone(north, **STILL)
    expect(button(page, "Play a bot")).to_have_accessible_description(level("Medium"))
    choose(page, bot="easy", preset="oklahoma")
    expect(button(page, "Play a bot")).to_have_accessible_description(level("Easy"))
    button(page, "Play a bot").click()
    cards_of(page)
    in_view(page.locator(".bar").get_by_text("Oklahoma"))
    north.resign(page.url.rpartition("=")[2])
    button(page, "Close").click()
    in_view(link(page, "New game"))
    link(page, "New game").click()
    expect(button(page, "Play a bot")).to_be_visible()


def test_a_clock_that_waits_for_the_inviter_is_explained(north, south, phone):
    clock = {"turn_seconds": 60, "when_opened": True}
    table = north.client.table(players=[{"player_id": "me"}, {"open": True}], clock=clock)
    page, waits = (
        phone(south, f"game={table.id}&join={table.codes[1]}"),
        "The clock starts when everyone has opened the game.",
    )
    expect(page.locator(".panel")).to_contain_text(say(waits))
    button(page, "Take your seat").click()
    in_view(page.locator(".talk").get_by_text(say(waits)))


def test_an_own_tournament_is_listed_even_after_many_daily_deals(traveller, phone):
    player = guest(Client(traveller.url))
    Event(player.client, format="knockout")
    for _ in range(21):
        assert player.post("/v1/tournaments/daily/entries").status == 200
        traveller.advance(86400)
    for place in ("", "tournaments"):
        expect(link(phone(player, place), "Cup")).to_be_visible()


def test_what_an_app_forbids_is_not_offered(apps, phone):
    page = phone(apps.guest(), "tournaments")
    page.locator(".paged > *").wait_for()
    expect(button(page, "Make the tournament")).to_have_count(0)
    member = apps.guest(app="club")
    expect(button(phone(member, "tournaments"), "Make the tournament")).to_be_visible()
    page = phone(member)
    expect(button(page, "Quick match")).to_be_visible()
    expect(button(page, "Rated match")).to_have_count(0)
    cup = Event(apps.club, format="knockout", signed_in_only=True)
    page = phone(member, f"tournament={cup.get()['id']}")
    guests_stay_out = "It is for players who have signed in, and you are a guest."
    expect(page.locator(".caution")).to_have_text(say(guests_stay_out))
    expect(button(page, "Enter")).to_have_count(0)


def test_a_swiss_shows_byes_no_shows_and_tie_breaks(client, phone):
    maker, *entrants = guests(client, 4)
    clock = {"turn_seconds": 1, "on_timeout": "forfeit"}
    cup = Event(maker.client, entrants, format="swiss", rounds=1, clock=clock)
    cup.start(), cup.when("finished")
    page = phone(maker, f"tournament={cup.get()['id']}")
    for text in (
        say("{n} bye", n=1),
        say("{n} missed game", n=1),
        say("margin {margin}", margin=0),
        pattern("opponents {points}"),
    ):
        expect(page.locator("tbody")).to_contain_text(text)
    inspect(page, "swiss")


def test_a_new_season_is_explained_and_finds_nobody_who_is_not_on_its_board(apps, phone):
    north, south = apps.guest("North", "rival"), apps.guest("South", "rival")
    south.resign(north.challenge(south, rated=True).id)
    eventually(lambda: north.profile()["ratings"] and south.profile()["ratings"])
    apps.rival.post("/v1/seasons", {"name": "Spring"})
    page = phone(north, "leaderboard")
    expect(page.locator(".panel")).to_contain_text(re.compile("Spring.*1500"))
    expect(link(page, "Find me")).to_have_count(0)
    expect(page.locator("[name=season] option")).to_have_text(["Spring", say("Season 1")])
    page.locator("[name=season]").select_option("1")
    expect(link(page, "Find me")).to_be_visible()
    link(page, "Profile").click()
    expect(page.locator(".panel:has(.chart) .about")).to_contain_text("1500")


def test_a_void_a_rename_and_a_ban_are_told(apps, phone):
    north, south = apps.guest("North"), apps.guest("South")
    north.resign((table := north.challenge(south, rated=True)).id)
    eventually(lambda: table.view()["players"][0]["rating_change"])
    apps.staff.post(f"/v1/admin/games/{table.id}/void", WHY)
    page = phone(north, f"game={table.id}")
    expect(page.locator(".talk .warning")).to_have_text(
        say("Staff have voided this game. It counts for no rating.")
    )

    path = f"/v1/admin/players/{north.id}"
    apps.staff.call("PATCH", path, {"name": "Player 7", **WHY})
    link(page, "Home").click()
    renamed = "Staff have changed your name to {name}. You can change it again from {time}."
    in_view(page.get_by_text(pattern(renamed, name="Player 7", time=r"[^T]*\d{4}.*")))
    expect(page.locator(".list li")).to_contain_text(say("voided"))
    expect(page.locator("[name=name]")).to_have_count(0)

    apps.staff.call("PATCH", path, {"banned_until": in_seconds(7 * 86400), **WHY})
    banned = (
        "You are banned from playing here until {time}. You can still download or delete your data."
    )
    in_view(page.get_by_text(pattern(banned, time=r"[^T]*\d{4}.*")))


def test_a_profile_offers_what_can_work(client, north, south, phone):
    north.befriend(south), south.befriend(north), north.block(blocked := guest(client))
    page = phone(north, f"player={south.id}")
    expect(button(page, "Challenge to a game")).to_be_visible()
    expect(button(page, "Add friend")).to_have_count(0)
    page = phone(north, f"player={blocked.id}")
    expect(button(page, "Challenge to a game")).to_have_count(0)
    button(page, "Unblock").click()
    expect(button(page, "Add friend")).to_be_visible()


def test_a_challenge_has_a_choice_of_rules_and_clock(north, south, phone):
    page = phone(north, f"player={south.id}")
    button(page, "Challenge to a game").click()
    for name, value in {"preset": "standard", "clock": "120", "rated": "yes"}.items():
        page.locator(f"[name={name}]").select_option(value)
    button(page, "Send the challenge").click()
    view = south.table(waiting_for(page, south.games)[0]["id"]).view()
    assert (view["rules"]["preset"], view["clock"]["turn_seconds"], view["rated"]) == (
        "standard",
        120,
        True,
    )


def test_the_screen_of_a_rematch_says_so(north, south, phone):
    south.resign((table := north.challenge(south)).id)
    rematch = south.post(f"{table.path}/rematch", {})["game"]["id"]
    page = phone(north, f"game={rematch}")
    in_view(page.get_by_role("heading", name=say("{name} offers you a rematch.", name="South")))
    button(page, "Accept").click()
    cards_of(page)
    expect(page.locator(".bar")).to_contain_text(say("rematch"))


@pytest.mark.parametrize("typed", ["a/b", "..", "AAAA-AAAA", "https://example.com/#game=x"])
def test_a_wrong_code_is_called_a_wrong_code(north, phone, typed):
    page = phone(north, "code")
    field(page, "The invitation's code").fill(typed)
    button(page, "Open it").click()
    wrong = "No invitation has that code. Check it, or ask for a new one: a code lasts a day."
    expect(page.get_by_role("alert")).to_have_text(say(wrong))
    expect(field(page, "The invitation's code")).to_have_value(typed)
    link(page, "Friends").click()
    for code, text in (
        (typed, "Nobody here has that friend code. Check it with your friend."),
        (north.profile()["friend_code"], "That is your own code. Ask your friend for theirs."),
    ):
        field(page, "A friend's code").fill(code)
        button(page, "Add friend").click()
        expect(page.get_by_role("alert")).to_have_text(say(text))


def test_a_waiting_invitation_has_a_link_on_another_device(north, south, phone):
    table = north.client.table(players=[{"player_id": "me"}, {"open": True}])
    page = phone(north, f"game={table.id}")
    in_view(shared := page.get_by_label(pattern("Send this link to player {number}")))
    friend = phone(south, shared.input_value().partition("#")[2])
    button(friend, "Take your seat").click()
    assert not set(cards_of(page)) & set(cards_of(friend))


def test_an_apps_rule_set_is_marked_and_can_be_read_in_full(apps, phone):
    page = phone(apps.guest())
    choose(page, preset="house")
    expect(page.locator("[name=preset] :checked")).to_have_text(
        say("{name} (house rules)", name="House")
    )
    page.get_by_text(say("These rules in full")).click()
    big_gin = "If a draw melds your whole hand, big gin scores {big_gin_bonus}."
    expect(page.locator(".rules")).to_contain_text(say(big_gin, big_gin_bonus=31))
