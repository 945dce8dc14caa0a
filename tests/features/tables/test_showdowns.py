"""The worked showdowns, through HTTP."""

from itertools import chain

from tests.harness.games import CASES, cases


def play_out(client, case, **rules):
    hands = [hand.split() for hand in case["hands"]]
    table = client.table(
        players=[{}] * len(hands),
        rules=case["rules"] | rules,
        first_dealer=len(hands) - 1,
        deals=[{"hands": hands, "upcard": case["upcard"], "stock": [case["draw"]]}],
    )
    for seat in range(len(hands)):
        table.move(seat, "pass")
    assert table.move(0, "draw_stock")["game"]["you"]["drawn"] == case["draw"]
    melds = [meld.split() for meld in case["melds"]] if "melds" in case else None
    kind = "knock" if "knock" in case else "big_gin"
    return table, table.move(0, kind, card=case.get("knock"), melds=melds)


@cases("showdowns", "house_rule_showdowns")
def test_showdown(client, case):
    table, reply = play_out(client, case)
    if "refused" in case["expect"]:
        assert (reply.status, reply.code) == (409, case["expect"]["refused"])
        assert table.view()["phase"] == "discard"
        return
    [hand] = table.get("/scores")["hands"]
    assert hand == reply["game"]["last_hand"] == reply["events"][1]["result"]
    found = {name: [p[name] for p in hand["players"]] for name in ("deadwood_points", "points")}
    assert {"outcome": hand["outcome"], **found} == case["expect"]
    assert [player["score"] for player in reply["game"]["players"]] == found["points"]
    for shown, dealt in list(zip(hand["players"], case["hands"], strict=True))[1:]:
        assert sorted(chain(*shown["melds"], shown["layoffs"], shown["deadwood"])) == sorted(
            dealt.split()
        )


def test_a_game_won_by_an_undercut_gives_the_game_bonus_to_the_undercutter(client):
    [case] = [c for c in CASES["house_rule_showdowns"] if c["name"] == "traditional undercut"]
    scores = play_out(client, case, target_score=13)[0].get("/scores")
    assert (scores["winner"], scores["final_totals"]) == (1, [0, 13 + 100 + 20 + 100])
