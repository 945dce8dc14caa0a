import uuid

from tests.harness.events import Event

WHY = {"reason": "Ticket 7"}


def actions(apps):
    return [each["action"] for each in apps.staff.get("/v1/admin/audit")["entries"]][::-1]


def test_a_repeated_request_has_one_entry(apps):
    key, player = str(uuid.uuid4()), apps.guest()
    sanctions = {"name": "Polite", "unranked": True, **WHY}
    for _ in range(6):
        apps.staff.post("/v1/seasons", {"name": "Spring"}, key=key)
        apps.staff.call("PATCH", f"/v1/admin/players/{player.id}", sanctions, key=key)
    assert actions(apps) == ["start_season", "rename", "unrank"]


def test_a_key_that_is_used_again_hides_no_change(apps):
    path = f"/v1/admin/players/{apps.guest().id}"
    for key, unranked in (("one", True), ("two", False), ("one", True), (None, True)):
        apps.staff.call("PATCH", path, {"unranked": unranked, **WHY}, key=key)
    assert actions(apps) == ["unrank", "rank", "unrank", "unrank"]


def test_calling_a_tournament_off_has_one_entry_with_either_key(apps):
    for maker in (apps.shop, apps.staff):
        cup = Event(maker, format="swiss")
        assert [maker.call("DELETE", cup.path).status for _ in range(2)] == [204, 204]
    assert actions(apps) == ["cancel_tournament", "make_tournament", "cancel_tournament"]
