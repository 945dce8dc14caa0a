"""An archive that is not the store's own, or is ahead of it."""

import shutil

import pytest

from ginrummy.features.archive.files import name_of
from tests.harness.apps import Apps
from tests.harness.archive import is_in_redis
from tests.harness.client import Client
from tests.harness.events import Event
from tests.harness.in_process import InProcess
from tests.harness.people import every_page

SOON = {"GIN_ARCHIVE_AFTER": 60}


def ended(service):
    (table := Client(service.url).table()).move(0, "resign")
    return table


def move_to_the_archive(service):
    for _ in range(4):
        service.advance(30)


def test_the_start_stops_on_an_archive_that_is_unset_empty_or_another_stores(
    redis, own_redis, tmp_path
):
    for store, name in ((redis, "own"), (own_redis, "other")):
        with InProcess(store, GIN_ARCHIVE=tmp_path / name, **SOON) as service:
            ended(service), move_to_the_archive(service)
    for wrong in ("", tmp_path / "empty", tmp_path / "other"):
        with pytest.raises(Exception, match="has moved games"), InProcess(redis, GIN_ARCHIVE=wrong):
            pass
    shutil.copytree(tmp_path / "own", tmp_path / "moved")
    with InProcess(redis, GIN_ARCHIVE=tmp_path / "moved") as service:
        [file] = (tmp_path / "moved").rglob("*.gz")
        assert Client(service.url).get(f"/v1/games/{file.name[:20]}").status == 200


def test_while_the_folder_is_empty_reads_wait_and_games_stay_in_redis(serve, redis, tmp_path):
    service = serve(GIN_ARCHIVE=(folder := tmp_path / "archive"), **SOON)
    old = ended(service)
    move_to_the_archive(service)
    folder.rename(tmp_path / "away"), folder.mkdir()
    new = ended(service)
    move_to_the_archive(service)
    assert (old.get().status, is_in_redis(redis, new.id), list(folder.iterdir())) == (503, True, [])
    folder.rmdir(), (tmp_path / "away").rename(folder)
    service.advance(600), move_to_the_archive(service)
    assert (old.get().status, new.get().status, is_in_redis(redis, new.id)) == (200, 200, False)


@pytest.mark.parametrize("is_restarted", [True, False])
def test_after_a_restore_the_archives_endings_and_voids_stand(redis, tmp_path, is_restarted):
    settings = {"GIN_ARCHIVE": (folder := tmp_path / "archive"), **SOON}
    with Apps(redis, tmp_path, **settings) as apps:
        service, people = apps.service, [apps.user("north"), apps.user("south")]
        north, south = people
        (voided := north.challenge(south, rated=True)).move(0, "resign")
        cup = Event(apps.shop, people, format="knockout")
        cup.start()
        final = cup.games(1)[0]["id"]
        playing = north.challenge(south, rated=True)
        service.run_due_work()
        backup = redis.snapshot()

        service.advance(10)
        playing.move(1, "resign"), north.resign(final)
        (unknown := north.challenge(south)).move(1, "resign")
        apps.staff.post(f"/v1/admin/games/{voided.id}/void", {"reason": "Why"})
        move_to_the_archive(service)

        def facts():
            results = every_page(apps.shop, "/v1/results", "results")
            return (
                sorted((each["game_id"], each["winner"], each["voided"]) for each in results),
                [
                    (each.profile()["stats"], each.profile()["ratings"]["classic"]["games"])
                    for each in people
                ],
                round(north.profile()["ratings"]["classic"]["rating"]),
                sorted((game["id"], game["status"]) for game in north.games()),
                cup.get()["winner_id"],
            )

        before, files = facts(), {f: f.read_bytes() for f in folder.rglob("*.gz")}
        redis.restore(backup)
        if is_restarted:
            with InProcess(redis, clock=service.clock, GIN_APPS=apps.file, **settings):
                pass
        else:
            service.guards[0].look()
        assert playing.move(0, "resign").code == "game_finished"
        assert (playing.view()["winner"], voided.view()["voided"]) == (0, True)
        assert unknown.id in service.run("check").stdout
        assert service.run("check", "--repair").returncode == 0
        service.sweep(), move_to_the_archive(service)
        assert (facts(), service.run("check").returncode) == (before, 0)
        assert {file: file.read_bytes() for file in folder.rglob("*.gz")} == files
        assert folder / name_of(playing.id) in files
