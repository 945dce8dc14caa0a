"""Nobody who is out holds a place."""

import pytest

from tests.harness.events import Event

pytestmark = pytest.mark.every_topology

WHY = {"reason": "Ticket 7"}


def sanction(apps, player, **changes):
    assert apps.staff.call("PATCH", f"/v1/admin/players/{player.id}", changes | WHY).status == 200


def places(event):
    return {each["player_id"]: each["place"] for each in event.get("/standings")["standings"]}


def played_contest(apps, players):
    """They all make the same moves, so they share the first place."""
    terms = {"hands": 1, "bot": "medium", "ends_at": apps.service.in_seconds(600)}
    contest = Event(apps.shop, players, format="same_deals", **terms)
    for player, entry in zip(players, contest.entries, strict=True):
        player.table(entry["game"]["id"]).play()
    apps.service.run_due_work()
    return contest


@pytest.mark.parametrize("seconds_before", [0, 600], ids=["before the close", "after it"])
@pytest.mark.parametrize("act", ["ban", "unrank", "void"])
def test_an_entrant_who_is_out_has_no_place_in_a_contest(apps, act, seconds_before):
    contest = played_contest(apps, [cheat := apps.guest(), honest := apps.guest()])
    apps.service.advance(seconds_before)
    if act == "void":
        apps.staff.post(f"/v1/admin/games/{contest.entries[0]['game']['id']}/void", WHY)
    else:
        sanction(apps, cheat, **{"banned_until": "forever"} if act == "ban" else {"unranked": True})
    apps.service.advance(600)
    assert contest.when("finished")["winner_id"] == honest.id
    assert places(contest) == {honest.id: 1, cheat.id: None}


def test_one_who_enters_unranked_gets_their_place_when_they_are_ranked_again(apps):
    sanction(apps, player := apps.guest(), unranked=True)
    apps.service.advance(60)
    contest = played_contest(apps, [player])
    apps.service.advance(600)
    assert (contest.when("finished")["winner_ids"], places(contest)) == ([], {player.id: None})
    sanction(apps, player, unranked=False)
    assert (contest.get()["winner_ids"], places(contest)) == ([player.id], {player.id: 1})


def test_one_who_has_left_a_contest_gets_no_place_back(apps):
    contest = played_contest(apps, [player := apps.guest()])
    player.call("DELETE", f"{contest.path}/entries/me")
    sanction(apps, player, unranked=False)
    assert places(contest) == {player.id: None}


@pytest.mark.parametrize("format", ["swiss", "knockout"])
def test_the_next_moves_up_for_as_long_as_the_winner_is_banned(apps, format):
    cup = Event(apps.shop, [cheat := apps.guest(), honest := apps.guest()], format=format)
    cup.start()
    honest.resign(cup.games(1)[0]["id"])
    assert cup.when("finished")["winner_id"] == cheat.id
    sanction(apps, cheat, banned_until=apps.service.in_seconds(60))
    assert (cup.get()["winner_id"], places(cup)) == (honest.id, {honest.id: 1, cheat.id: None})
    apps.service.advance(60)
    assert (cup.get()["winner_id"], places(cup)) == (cheat.id, {cheat.id: 1, honest.id: 2})
