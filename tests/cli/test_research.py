"""The round-robin, saved games, and the table of decisions."""

import csv
import io
import json
import re

import pytest

from ginrummy import BOTS, Game
from tests.harness.games import CLUB
from tests.harness.in_process import run_in_process
from tests.harness.processes import run_command


def played(seed, preset=None, **options):
    game = Game(preset, seed=str(seed), **{"max_hands": 2, **options})
    while (seat := game.turn) is not None:
        game.play(BOTS["simple"](game.view(seat), game.events(seat)))
    return game


def line(seed, names=None):
    return json.dumps(played(seed).record(names)).encode()


def decisions(content):
    result = run_in_process("decisions", "-", stdin=content)
    return list(csv.DictReader(io.StringIO(result.stdout))), result


def test_a_round_robin_plays_each_pair_on_the_same_deals_and_saves_them(tmp_path):
    terms = "--games", 4, "--option", "target_score=20", "--save", tmp_path / "games.jsonl"
    result = run_command("arena", "--round-robin", "simple", "easy", "medium", *terms)
    *_, simple, easy, _ = (re.findall(r"([\d.]+)% \(", row) for row in result.stdout.splitlines())
    assert (len(simple), float(simple[0]) + float(easy[0])) == (3, 100)
    records = list(map(json.loads, (tmp_path / "games.jsonl").read_text().splitlines()))
    games = {(each["seed"], *(seat["name"] for seat in each["players"])) for each in records}
    assert len(games) == len({each["game_id"] for each in records}) == 12
    assert {seed for seed, *_ in games} == {"arena-0", "arena-1"}
    won = [Game.from_record(each).scores().winner for each in records[:4]]
    names = [each["players"][seat]["name"] for each, seat in zip(records, won, strict=False)]
    assert names.count("simple") * 25 == float(simple[0])


def test_a_policy_can_ask_for_the_whole_game(tmp_path):
    (tmp_path / "own.py").write_text(
        "from ginrummy import BOTS\n"
        "def choose(view, events):\n"
        "    assert sum(event.type == 'hand_dealt' for event in events) == view.hand_number\n"
        "    return BOTS['simple'](view, events[-1:])\n"
        "choose.whole_game = True\n"
    )
    result = run_command("arena", "own.py:choose", "medium", "--games", 2, cwd=tmp_path)
    assert result.stdout.startswith("2 games"), result.stderr


def test_only_a_finished_game_that_its_seed_dealt_has_a_record():
    assert Game.from_record(record := played(1).record()).record() == record
    for game in (Game(), played(1).resample(0)):
        with pytest.raises(ValueError, match="record"):
            game.record()


@pytest.mark.parametrize(
    "options", [{"preset": "hollywood"}, {"seats": 3}, {"preset": "oklahoma"}, CLUB]
)
def test_a_row_has_what_its_seat_could_see_and_how_it_ended(options):
    record = played(2, **options).record()
    (rows, _), game = decisions(json.dumps(record)), Game.from_record(record, 0)
    rows.reverse()
    for index, made in enumerate(record["moves"]):
        view = (game := Game.from_record(record, index)).view(game.turn)
        if len(view.legal_moves) == 1 and not view.knock:
            continue
        row, hand = rows.pop(), record["scores"]["hands"][view.hand_number - 1]
        assert (row["cards"].split(), row["move"]) == (list(view.you.cards), made["type"])
        assert (int(row["score"]), row["hand_outcome"]) == (
            view.totals[made["seat"]],
            hand["outcome"],
        )
        assert row["game_won"] == str(record["scores"]["winner"] == made["seat"])
        named = set(re.findall(r"\b[A2-9TJQK][CDHS]\b", json.dumps(row)))
        assert named <= set(re.findall(r"'(..)'", repr((view, game.events(game.turn)))))
    assert rows == []


def test_a_bad_line_is_named_and_the_others_are_read():
    edited = line(3).replace(b'"gin_bonus": 25', b'"gin_bonus": 26')
    rows, result = decisions(
        b"\n".join([line(1)[:99], line(1), b"", b"\xe9", b"7", edited, line(2)])
    )
    assert re.findall(r"^-, line (\d): ", result.stderr, re.M) == ["1", "4", "5", "6"]
    assert (rows, result.returncode) == (decisions(line(1) + b"\n" + line(2))[0], 1)


def test_records_read_the_same_however_they_were_saved():
    (rows, result), record = decisions(line(1)), played(1).record()
    assert (bool(rows), result.returncode) == (True, 0)
    page = json.dumps({"records": [record], "next_cursor": None})
    for content in (b"\xef\xbb\xbf" + line(1) + b"\r\n\r\n", json.dumps(record, indent=2), page):
        assert decisions(content)[0] == rows
    assert "as UTF-8" in decisions(page.encode("utf-16"))[1].stderr
    assert "empty" in decisions(b"")[1].stderr
    assert "Cannot read absent" in run_in_process("decisions", "absent").stderr


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@A1", "\t=1", " =1", "007"])
def test_a_name_stays_text_in_a_spreadsheet(name):
    names = {row["player"] for row in decisions(line(1, [name, 'Zoë, "Z"']))[0]}
    assert names == {"'" + name.replace("\t", "\\t"), 'Zoë, "Z"'}


def test_a_replay_shows_hollywoods_columns():
    record = played(1, "hollywood", max_hands=300).record(["North", "South"])
    printed = run_in_process("replay", "-", stdin=json.dumps(record)).stdout
    north, south = (last := record["scores"]["columns"][2])["totals"]
    winner = ("North", "South")[last["winner"]]
    assert f"Column 3: North {north}, South {south}. Won by {winner}." in printed
