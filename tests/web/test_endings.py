"""Showdowns, score sheets, clocks, resigning and rematches."""

import re

from playwright.sync_api import expect

from tests.harness.games import GIN, GIN_FOR_SEAT_1, LOSING, WINNING
from tests.harness.pages import (
    against_bots,
    button,
    cards_of,
    go_gin,
    is_over,
    noted,
    noting,
    waiting_for,
)
from tests.harness.people import seated


def title(page):
    return page.locator("dialog[open] h2")


def rows(page, part):
    return [
        row.split("\t")
        for row in page.locator(f"dialog table:first-child {part} tr").all_inner_texts()
    ]


def finished_game(north, south, sit):
    table = north.challenge(south)
    pages = sit(north, table), sit(south, table)
    south.resign(table.id)
    for page in pages:
        expect(title(page)).to_contain_text("resigned")
    return table, *pages


def test_every_showdown_is_shown_in_order_even_across_a_reload(north, sit):
    # The bot goes gin in hand 2 within the reply that ends hand 1.
    table = against_bots(
        north, "expert", deals=[GIN, GIN_FOR_SEAT_1], first_dealer=1, rules={"target_score": 250}
    )
    page = sit(north, table)
    play = [".draw_discard", ".knockable[data-key=KD]", "[data-key=knock]"]
    for selector in play:
        page.locator(selector).click()
    for _ in range(2):
        expect(title(page)).to_have_text("Hand 1: You went gin!")
        expect(page.locator(".sum:not(:empty)")).to_have_text(
            re.compile(r"67 . 0 \+ 25 for gin = 92 points")
        )
        page.reload()
    button(page, "Continue").click()
    expect(title(page)).to_have_text("Hand 2: Expert bot went gin!")
    button(page, "Continue").click()
    expect(title(page)).to_have_count(0)
    page.reload()
    cards_of(page)
    expect(title(page)).to_have_count(0)


def test_the_hand_that_puts_you_out_is_shown(north, sit):
    third = "AD 2H 3H AC 2C AH 3D 4C 4S 5S"
    deal = {"hands": [LOSING.split(), WINNING.split(), third.split()], "upcard": "TC"}
    table = against_bots(
        north, "expert", "expert", deals=[deal], first_dealer=2, rules={"target_score": 80}
    )
    page = sit(north, table)
    button(page, "Pass").click()
    expect(title(page)).to_have_text(re.compile("Hand 1: .* went gin"))
    expect(page.locator(".sum").first).to_contain_text("87 penalty points")
    button(page, "Continue").click()
    expect(title(page)).to_contain_text("won the game")


def test_a_dead_hand_says_why(north, south, sit):
    for rules, cause in (({}, "last two cards"), ({"max_turns": 10}, "limit of 10 turns")):
        table = north.challenge(south, rules=rules)
        page = sit(north, table)
        while (view := table.view(table.view()["turn"]))["hand_number"] == 1:
            moves = [
                move
                for move in view["legal_moves"]
                if move["type"] not in ("knock", "draw_discard")
            ]
            table.move(view["turn"], **moves[0])
        expect(page.locator(".cause")).to_contain_text(cause)


def test_hollywood_shows_its_columns_and_the_bonuses_add_up(north, south, sit):
    rules = {
        "preset": "hollywood",
        "target_score": 150,
        "game_bonus": 100,
        "box_bonus": 20,
        "shutout_bonus": 50,
    }
    table = seated(north, south, deals=[GIN] * 4, first_dealer=1, rules=rules)
    go_gin(table)
    go_gin(table)
    page = sit(north, table)
    expect(page.locator(".own strong")).to_contain_text("184 | 92 | 0")
    expect(page.locator(".facts")).to_contain_text("3 games to 150")
    go_gin(table)
    go_gin(table)
    for hand in (3, 4):
        expect(title(page)).to_contain_text(f"Hand {hand}")
        button(page, "Continue").click()
    expect(title(page)).to_contain_text("won the game")
    assert [row[1] for row in rows(page, "tbody")] == ["184 (won)"] * 3
    assert [row[:2] for row in rows(page, "tfoot")] == [
        ["Total", "552"],
        ["Game bonus", "100"],
        ["Bonus for hands won", "80"],
        ["Shutout bonus", "50"],
        ["With bonuses", "782"],
    ]


def test_timeouts_are_warned_of_and_a_forfeit_is_not_called_resigning(north, south, sit):
    clock = {"turn_seconds": 3, "when_opened": True}  # a page can take longer than that to open
    table = north.challenge(south, clock=clock, first_dealer=0, rules={"preset": "straight"})
    absent, present = (sit(person, table, script=noting(".warning")) for person in (south, north))
    table.tokens.pop(1)
    twice = "You ran out of time twice. Once more loses the game!"
    waiting_for(absent, lambda: table.play(2) and twice in noted(absent))
    waiting_for(present, lambda: table.play(2) and is_over(present))
    assert "South ran out of time" in noted(present)
    expect(title(present)).to_have_text("South lost on time. You won the game!")
    expect(present.locator(".opponent small")).to_have_text("out of time")


def test_after_resigning_at_four_seats_the_table_stays_true(north, sit):
    page = sit(north, against_bots(north, "easy", "easy", "easy", rules={"target_score": 60}))
    page.locator("gin-rummy-table").evaluate(
        """table => new MutationObserver(() => {
          const felt = table.shadowRoot.querySelector(".felt");
          const isOversized = felt.querySelector(".backs .card:nth-child(12)");
          const text = felt.textContent;
          if (isOversized || /Stock: -|Deadwood 0/.test(text)) window.wrong = text;
        }).observe(table.shadowRoot, { subtree: true, childList: true })"""
    )
    button(page, "Resign").click()
    page.locator("dialog").get_by_role("button", name="Resign").click()
    expect(title(page)).to_contain_text("won the game")
    assert page.evaluate("window.wrong") is None
    expect(page.locator(".hand, .count")).to_have_count(0)


def test_both_sides_see_a_rematch_declined_withdrawn_lapsed_and_accepted(north, south, sit):
    table, first, second = finished_game(north, south, sit)

    def both_see(mine, theirs):
        expect(first.locator(".offer")).to_contain_text(mine)
        expect(second.locator(".offer")).to_contain_text(theirs)

    button(first, "Close").click()
    button(first, "Rematch").click()
    both_see("Waiting for an answer", "North offers a rematch.")
    button(second, "Decline").click()  # with the score sheet still open
    both_see("South declined", "You declined")
    button(first, "Rematch").click()
    button(first, "Withdraw").click()
    both_see("You withdrew", "North withdrew")
    north.post(f"{table.path}/rematch", {"expires_in": 1})
    both_see("has lapsed", "has lapsed")
    button(first, "Rematch").click()
    button(second, "Accept").click()
    for page in (first, second):
        expect(page).not_to_have_url(re.compile(table.id))
    assert first.url == second.url
    assert not set(cards_of(first)) & set(cards_of(second))
