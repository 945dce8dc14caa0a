import json
import shutil
import uuid
from unittest.mock import patch

import pytest

from ginrummy.features.archive import files
from ginrummy.features.archive.files import name_of
from ginrummy.features.ratings.counting import Ratings
from ginrummy.features.review.lines import LINES
from ginrummy.features.tables.storage import keys
from ginrummy.features.tables.storage.keys import ARCHIVING
from ginrummy.features.tables.storage.store import TableStore
from ginrummy.platform.redis.errors import StoreUnavailable
from tests.harness.apps import Apps
from tests.harness.archive import answers, is_in_redis, text_of
from tests.harness.client import Client, Table
from tests.harness.events import Event
from tests.harness.in_process import InProcess, verifies
from tests.harness.processes import ROOT, run_command
from tests.harness.stores import changes

pytestmark = pytest.mark.every_topology

SHORT = {"rules": {"max_hands": 1}}
WHY = {"reason": "Ticket 7"}


@pytest.fixture
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("archive")


@pytest.fixture
def apps(redis, tmp_path, folder):
    with Apps(
        redis, tmp_path, GIN_ARCHIVE=folder, GIN_ARCHIVE_AFTER=60, GIN_PACK_AFTER=30
    ) as running:
        yield running


def archived(apps, *tables):
    for _ in range(3):  # it is packed, and then it moves
        apps.service.advance(30)
    assert not any(is_in_redis(apps.store, table.id) for table in tables)


def test_a_game_answers_as_before_to_the_same_callers(apps, folder):
    name = uuid.uuid4().hex
    north, south = apps.guest(name), apps.guest()
    seats = [{"player_id": north.id, "name": f"{name}!"}, {"player_id": south.id}]
    table, plain = (
        apps.shop.table(players=seats, private=True, **SHORT),
        apps.shop.table(first_dealer=1),
    )
    first = plain.move(0, "pass", key="once")
    table.play(), plain.move(0, "resign")
    before, review = answers(table), apps.service.review_of(table, seat=0)
    archived(apps, table, plain)
    assert (answers(table), table.get("/review", 0).json) == (before, review)
    assert before[0]["expires_at"] is None
    assert list(table.stream(0)) == before[1]["events"]
    assert (apps.nobody.get(table.path).code, north.get(table.path).status) == (
        "game_is_private",
        200,
    )
    assert plain.move(0, "pass", key="once")["events"] == first["events"]
    assert plain.move(0, "pass").code == "game_finished"
    assert not apps.store.keys(f"*{table.id}") + apps.store.keys(f"*{table.id}:[lr]*")
    assert name not in text_of(path.read_bytes() for path in folder.rglob("*.gz"))

    apps.staff.call("PATCH", f"/v1/admin/players/{north.id}", {"name": "Renamed", **WHY})
    assert table.view(1)["players"][0]["name"] == "Renamed"
    north.call("DELETE", "/v1/players/me")
    own = table.view(1)["players"][0]
    assert (own["name"], own["player_id"], table.get("", 0).status) == ("Player 1", None, 401)


def test_an_archived_game_can_be_reviewed_voided_played_again_and_deleted(apps, folder):
    north, south = apps.guest(), apps.guest()
    reviewed, voided, replayed, deleted = tables = [
        north.challenge(south, rated=n == 1) for n in range(4)
    ]
    for table in tables:
        table.play(4), table.move(1, "resign")
    archived(apps, *tables)
    assert apps.service.review_of(reviewed)["decisions"]
    assert apps.staff.post(f"/v1/admin/games/{voided.id}/void", WHY).status == 200
    assert (north.profile()["ratings"]["classic"]["rating"], voided.view()["voided"]) == (
        pytest.approx(1500),
        True,
    )
    assert [each.post(f"{replayed.path}/rematch")["game"]["status"] for each in (north, south)] == [
        "waiting",
        "playing",
    ]
    assert apps.shop.call("DELETE", deleted.path).status == 204
    assert deleted.get().code == "game_not_found"
    apps.service.run_due_work()
    assert not (folder / name_of(deleted.id)).exists()


def test_a_review_is_made_although_its_game_is_archived_while_it_waits(apps):
    (table := apps.shop.table()).play(4), table.move(1, "resign")
    assert table.get("/review").status == 202
    with patch.object(
        apps.service,
        "due_work",
        lambda work=apps.service.due_work: [each for each in work() if each[1].name != LINES],
    ):
        archived(apps, table)
    apps.service.run_due_work()
    assert table.get("/review").status == 200


def test_a_damaged_file_is_reported_and_never_shown(apps, folder):
    cut, swapped, flipped, whole = tables = [apps.shop.table() for _ in range(4)]
    for table in tables:
        table.move(0, "resign")
    archived(apps, *tables)
    content = (folder / name_of(whole.id)).read_bytes()
    damage = {
        cut: lambda own: own[:-9],
        swapped: lambda own: content,
        flipped: lambda own: own[:99] + bytes([own[99] ^ 1]) + own[100:],
    }
    for table, change in damage.items():
        (file := folder / name_of(table.id)).write_bytes(change(file.read_bytes()))
        reply = Client(apps.service.url, checked=False).get(table.path)
        assert (reply.status, "damaged" in reply.json["detail"]) == (500, True)
        assert f"{name_of(table.id)} is damaged" in apps.service.output()


def test_a_folder_that_has_gone_delays_only_archiving(apps, folder):
    (old := apps.shop.table()).move(0, "resign")
    archived(apps, old)
    away, player = folder.rename(folder.with_name("away")), apps.guest()
    try:
        new = apps.shop.table(players=[{"player_id": player.id}, {}])
        assert apps.shop.post("/v1/games", key=str(uuid.uuid4())).status == 201
        new.move(0, "resign")
        assert (old.get().status, old.get().headers["Retry-After"]) == (503, "1")
        assert player.call("DELETE", "/v1/players/me").status == 204
        for _ in range(6):
            apps.service.advance(30)
        assert apps.service.metric('gin_archive_total{outcome="failed"}', **apps.shop.headers) > 2
        assert new.view()["status"] == "finished"
    finally:
        away.rename(folder)
    assert old.get().status == 200


def test_a_contests_game_stays_until_the_close(apps):
    player = apps.guest()
    contest = Event(
        apps.shop, [player], format="same_deals", hands=1, ends_at=apps.service.in_seconds(300)
    )
    (table := player.table(contest.entries[0]["game"]["id"])).play()
    for _ in range(4):
        apps.service.advance(60)
    assert is_in_redis(apps.store, table.id)
    apps.service.advance(60)
    archived(apps, table)
    assert apps.nobody.get(f"{table.path}/record").status == 200
    assert contest.when("finished")["winner_id"] == player.id


def test_games_that_are_already_stored_move_too(redis, tmp_path):
    with InProcess(redis) as service:
        (table := Client(service.url).table(**SHORT)).play()
        before = answers(table)
    with InProcess(
        redis, clock=service.clock, GIN_ARCHIVE=tmp_path, GIN_ARCHIVE_AFTER=0
    ) as service:
        table.client.url = service.url
        service.advance(1)
        assert not is_in_redis(redis, table.id)
        assert answers(table) == [before[0] | {"expires_at": None}, *before[1:]]


def test_format_2_still_opens(redis, tmp_path):
    shutil.copytree(ROOT / "tests/fixtures/archive-2", tmp_path, dirs_exist_ok=True)
    with InProcess(redis, GIN_ARCHIVE=tmp_path) as service:
        table = Table(
            Client(service.url, checked=False), next(tmp_path.rglob("*.gz")).name[:20], []
        )
        assert len(table.events()) == table.view()["last_event_id"] > 2000
        assert verifies(table.get("/record"))
        assert table.get("/scores")["hands"][0]["outcome"] == "dead"


def test_format_1_still_opens(redis, tmp_path):
    fixture = ROOT / "tests/fixtures/archive-1"
    shutil.copytree(fixture / "games", tmp_path / "games")
    record = json.loads((fixture / "record.json").read_text())
    del record["format"], record["checksum"]  # the record is now written in a later format
    with InProcess(redis, GIN_ARCHIVE=tmp_path, GIN_COMPUTE_WORKERS=0) as service:
        [file] = tmp_path.rglob("*.gz")
        table = Table(Client(service.url), file.name[:20], [])
        assert changes(record, table.get("/record").json) == []
        assert table.get("/review")["decisions"]


def test_format_3_still_opens(redis, tmp_path):
    shutil.copytree(ROOT / "tests/fixtures/archive-3/games", tmp_path / "games")
    record = json.loads((ROOT / "tests/fixtures/format-3/record.json").read_text())
    del record["checksum"]  # later releases may add fields
    with InProcess(redis, GIN_ARCHIVE=tmp_path, GIN_COMPUTE_WORKERS=0) as service:
        table = Table(Client(service.url), record["game_id"], [])
        assert changes(record, table.get("/record").json) == []
        assert any(each["knock"] for each in table.get("/review")["decisions"])


@pytest.mark.parametrize(("rules", "formats"), [({}, [1, 2]), ({"gin_boxes": 1}, [3, 3])])
def test_only_a_game_that_needs_it_is_stored_in_format_3(apps, folder, rules, formats):
    short, long = tables = [apps.shop.table(rules=rules) for _ in range(2)]
    snapshot = apps.store.client.hget(keys.of_game(short.id).game, "snapshot")
    assert snapshot.startswith(b"%d:" % formats[1])
    long.play(12), long.move(0, "resign"), short.move(0, "resign")
    before = list(map(answers, tables))
    with patch.object(files, "EVENTS_A_PART", 10):
        archived(apps, *tables)
        assert [each[1:] for each in map(answers, tables)] == [each[1:] for each in before]
    heads = [files.lines_in((folder / name_of(each.id)).read_bytes())[0] for each in tables]
    assert [json.loads(head)["format"] for head in heads] == formats


@pytest.mark.parametrize("address", ["gs://bucket", "/dev/null/games"])
def test_a_bad_address_stops_the_start_with_one_line(address):
    failed = run_command("serve", GIN_ARCHIVE=address)
    assert (failed.returncode, failed.stderr.count("\n"), "GIN_ARCHIVE" in failed.stderr) == (
        1,
        1,
        True,
    )


@pytest.mark.parametrize("is_repaired", [False, True])
def test_nothing_overtakes_news_that_names_a_player_who_is_since_erased(apps, is_repaired):
    north, south = apps.guest(), apps.guest()
    north.challenge(south, rated=True)
    with patch.object(Ratings, "changes_of", side_effect=StoreUnavailable):
        south.call("DELETE", "/v1/players/me")
    apps.service.clock.jump(60)
    if is_repaired:
        apps.service.run("check", "--repair")
    for visit in sorted(apps.service.due_work(), key=lambda due: due[1].name != ARCHIVING):
        apps.service.visit(*visit)
    apps.service.send_all_webhooks()
    [result] = apps.shop.get("/v1/results")["results"]
    assert result["players"][0]["rating_change"] > 0
    apps.service.advance(10)
    assert not is_in_redis(apps.store, result["game_id"])


@pytest.mark.parametrize("seat_name", [{}, {"name": "Ruder"}])
@pytest.mark.parametrize(("method", "name"), [("PATCH", "Renamed"), ("DELETE", "Player 1")])
def test_a_game_that_comes_back_brings_no_name_that_went_meanwhile(apps, method, name, seat_name):
    north, south = apps.guest("Rude"), apps.guest()
    table = apps.shop.table(players=[{"player_id": north.id, **seat_name}, {"player_id": south.id}])
    table.move(1, "resign")
    archived(apps, table)
    bring_back, body = TableStore.bring_back, {"name": name} if method == "PATCH" else {}

    def after_the_name_went(store, game):
        patched.stop()
        assert apps.staff.call(method, f"/v1/admin/players/{north.id}", body | WHY).status < 300
        apps.service.advance(1)
        bring_back(store, game)

    (patched := patch.object(TableStore, "bring_back", after_the_name_went)).start()
    assert apps.staff.post(f"/v1/admin/games/{table.id}/void", WHY).status < 300
    assert table.view(1)["players"][0]["name"] == name
    archived(apps, table)
    assert (table.view(1)["players"][0]["name"], table.view(1)["voided"]) == (name, True)


def test_an_old_name_does_not_stay_if_redis_fails_as_its_game_comes_back(apps):
    north, south = apps.guest("Rude"), apps.guest()
    (table := north.challenge(south)).move(1, "resign")
    archived(apps, table)
    bring_back = TableStore.bring_back

    def after_the_rename(store, game):
        patched.stop()
        apps.staff.call("PATCH", f"/v1/admin/players/{north.id}", {"name": "Renamed"} | WHY)
        apps.service.advance(10)
        with patch.object(store.archive, "find", side_effect=StoreUnavailable):
            bring_back(store, game)

    (patched := patch.object(TableStore, "bring_back", after_the_rename)).start()
    assert table.get("/review", 1).status == 503
    archived(apps, table)
    assert table.view(1)["players"][0]["name"] == "Renamed"
