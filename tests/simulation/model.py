"""What must hold whenever the service has caught up. A new feature adds its rules here."""

import json
from collections import Counter, defaultdict
from itertools import combinations
from typing import NamedTuple

from tests.harness.archive import text_of
from tests.harness.in_process import verifies
from tests.harness.people import everything_in
from tests.simulation.world import STAFF, milliseconds

RULES = []


def rule(function):
    RULES.append(function)
    return function


class State(NamedTuple):
    """What the API says now."""

    files: dict  # by player: what staff see. An erased player has none.
    views: dict  # by game, unless it has expired
    voided: set

    def is_out(self, player_id):
        file = self.files.get(player_id)
        return file is None or file["unranked"] or file["banned_until"] is not None


def read_state(world):
    files = {}
    for person in world.people.values():
        reply = world.read(f"/v1/admin/players/{person.id}", STAFF)
        assert reply.status == 404 or not person.is_erased, f"{person.name} was not erased."
        person.is_erased = reply.status == 404
        if not person.is_erased:
            files[person.id] = reply.json | {"games": _games_of(world, person.id)}
    replies = {id: world.read(f"/v1/games/{id}") for id in list(world.games)}
    for id, reply in replies.items():
        was_dealt = (view := world.games[id].view) and view["hand_number"]
        assert reply.status != 404 or not was_dealt, f"{id} was dealt, and has gone."
    views = {id: reply.json for id, reply in replies.items() if reply.status == 200}
    feed = world.read_all("/v1/results", "results")
    return State(files, views, {each["game_id"] for each in feed if each["voided"]})


def _games_of(world, player_id):
    games = world.read_all(f"/v1/admin/players/{player_id}/games", "games", STAFF)
    for game in games:
        world.games[game["id"]]  # one that was made for a caller who gave up
    return {game["id"]: game for game in games}


@rule
def each_ended_game_has_one_result_and_one_webhook(world, state):
    hooks = defaultdict(dict)
    for id, body in world.service.webhooks:
        if b'"type":"game_ended"' in body[:30]:
            data = json.loads(body)["data"]
            hooks[data["game_id"]][id] = data["reason"], data["winner"]
    for id, view in state.views.items():
        ends = [(view["end_reason"], view["winner"])] * (view["status"] == "finished")
        result = world.results.get(id)
        assert ([(result["reason"], result["winner"])] if result else []) == ends, id
        assert list(hooks[id].values()) == ends, id


@rule
def no_move_is_lost_or_doubled(world, state):
    for id, view in state.views.items():
        game = world.games[id]
        if view["status"] != "finished" or game.is_checked or not game.moves:
            continue
        moves = (record := world.read(f"/v1/games/{id}/record"))["moves"]
        assert verifies(record), id
        world.seen["layoffs"] += sum(move["type"] == "lay_off" for move in moves)
        own = {m["event_id"] for m in moves if m["by"] == "player" and m["type"] != "resign"}
        assert game.moves["accepted"] <= len(own) <= game.moves["sent"], id
        log = {e["id"]: e for e in world.read(f"/v1/games/{id}/events")["events"]}
        for told in game.events.values():
            assert (log[told["id"]]["type"], log[told["id"]]["at"]) == (told["type"], told["at"]), (
                id
            )
        game.is_checked = True


@rule
def lists_agree_with_their_games(world, state):
    for id, view in state.views.items():
        for player_id in filter(None, (seat["player_id"] for seat in view["players"])):
            if player_id in world.people:
                assert player_id in state.files, f"{id} still seats an erased player."
                listed = state.files[player_id]["games"].get(id)
                if listed or view["hand_number"] or view["status"] != "finished":
                    assert (listed or {}).get("status") == view["status"], (id, player_id)
                    assert not listed["expired"], (id, player_id)


@rule
def a_void_is_whole_or_not_at_all(world, state):
    for id, view in state.views.items():
        assert view["voided"] == (id in state.voided) >= world.games[id].is_voided, id
    for player_id, file in state.files.items():
        for id in file["games"].keys() & state.views.keys():
            assert file["games"][id]["voided"] == state.views[id]["voided"], (id, player_id)


@rule
def statistics_count_the_games_that_stand(world, state):
    for player_id, file in state.files.items():
        sure, unsure = Counter(games=0, wins=0), Counter()
        for id, game in file["games"].items():
            reason, won = game["end_reason"], game["winner"] == game["seat"]
            stands = id not in state.voided and not state.views.get(id, {}).get("preset_deals")
            if game["hand_number"] and reason not in (None, "aborted") and stands:
                # These count unless nobody came, which the API does not say.
                counts = unsure if reason in ("forfeit", "abandoned") else sure
                counts.update(games=1, wins=int(won))
        for name, least in sure.items():
            assert least <= file["stats"][name] <= least + unsure[name], (player_id, name)


@rule
def sanctions_hold(world, state):
    for player_id, file in state.files.items():
        person = world.people[player_id]
        for name, value in person.sanctions.items():
            if name == "banned_until" and value:
                is_on = value == "forever" or milliseconds(value) > world.now
                assert (file[name] is not None) == is_on, (player_id, name)
            elif value is not None:
                assert file[name] == value, (player_id, name)
        is_banned = file["banned_until"] is not None
        assert (world.read("/v1/players/me", person).code == "player_banned") == is_banned
        for view in state.views.values():
            for seat in (each for each in view["players"] if each["player_id"] == player_id):
                is_in = view["status"] != "finished" and seat["status"] == "active"
                assert not (is_banned and is_in and seat["joined"]), (player_id, view["id"])
                if file["name_locked_until"]:
                    assert seat["name"] == file["name"], (player_id, view["id"])


@rule
def the_export_has_what_staff_can_see(world, state):
    for player_id, file in state.files.items():
        if facts := [file[n] for n in ("banned_until", "name_locked_until") if file[n]]:
            export = world.read("/v1/players/me/export", world.people[player_id]).body.decode()
            assert [each for each in (*facts, *file["games"]) if each not in export] == []


@rule
def each_act_of_staff_has_one_audit_entry(world, state):
    log = world.read_all("/v1/admin/audit", "entries", STAFF)
    counts = Counter((e["action"], e[name]) for e in log for name in ("subject", "reason"))
    for entry, (least, most) in world.audited.items():
        assert least <= counts[entry] <= most, (entry, counts[entry])


@rule
def nobody_who_is_out_holds_a_prize(world, state):
    for id in world.tournaments:
        view, path = world.read(f"/v1/tournaments/{id}").json, f"/v1/tournaments/{id}/standings"
        lines = {each["player_id"]: each for each in world.read_all(path, "standings")}
        placed = [each for each in lines.values() if each["place"] is not None]
        for line in placed:
            is_void = view["format"] == "same_deals" and line["game_id"] in state.voided
            assert not state.is_out(line["player_id"]), (id, line)
            assert not is_void, (id, line)
        assert [each["place"] for each in placed[:1]] in ([], [1]), (id, "nobody moved up")
        for winner in view["winner_ids"]:
            assert (lines[winner]["place"], lines[winner]["withdrawn"]) == (1, False), (id, winner)
            world.seen["prizes"] += 1
        if view["format"] == "same_deals":
            for line in lines.values():
                is_in = not (state.is_out(line["player_id"]) or line["withdrawn"])
                assert (line in placed) == (is_in and line["points"] is not None), (id, line)
            firsts = [each["player_id"] for each in placed if each["place"] == 1]
            assert view["winner_ids"] == firsts * (view["status"] == "finished"), id


@rule
def friendship_is_mutual_and_crosses_no_block(world, state):
    free = [world.people[id] for id, file in state.files.items() if not file["banned_until"]]
    states, blocks = {}, set()
    for person in free:
        for each in world.read_all("/v1/players/me/friends", "friends", person):
            states[person.id, each["player_id"]] = each["state"]
        for each in world.read_all("/v1/players/me/blocks", "blocks", person):
            blocks.add(frozenset((person.id, each["player_id"])))
    for a, b in combinations((each.id for each in free), 2):
        pair = states.get((a, b)), states.get((b, a))
        usual = [("friend", "friend"), ("sent", "received"), ("received", "sent")]
        assert pair in [(None, None), *usual * ({a, b} not in blocks)], (a, b)


@rule
def nobody_loses_on_time_a_rematch_that_they_never_saw(world, state):
    for id, result in world.results.items():
        is_timed_rematch = result["rematch_of"] and state.views.get(id, {}).get("clock")
        if is_timed_rematch and result["reason"] == "forfeit" and len(result["players"]) == 2:
            loser = result["players"][1 - result["winner"]]["player_id"]
            others = {each["player_id"] for each in result["players"]} - world.games[id].opened_by
            # One of them made the deal by accepting, and may have given up on the reply.
            assert loser not in others or len(others) == 2 or loser is None, (id, loser)


@rule
def an_erased_name_is_nowhere(world, state):
    erased = [each for each in world.people.values() if each.is_erased]
    in_use = {file.get("external_id") for file in state.files.values()} | world.unanswered
    traces = [text for each in erased for text in each.traces]
    traces += [each.subject for each in erased if each.subject and each.subject not in in_use]
    if traces:
        files = text_of(path.read_bytes() for path in world.archive.rglob("*.gz"))
        everywhere = f"{everything_in(world.service.store)} {files} {state}".lower()
        for text in traces:
            at = everywhere.find(text.lower())
            assert at < 0, f"{text} is still in: {everywhere[max(at - 300, 0) : at + 100]}"


@rule
def no_work_is_stuck(world, state):
    assert world.service.unexpected_errors() == []
    assert world.service.run("jobs", "list").stdout == "Set aside: 0.\n"
    overdue = {
        key
        for key in world.service.store.keys("gin:*")
        if key.endswith((b":news", b":notices", b":bots", b":failing", b":erasures", b"outbox"))
    }
    assert overdue == set()
