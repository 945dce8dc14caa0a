import uuid

import pytest

from tests.harness.client import Table


def finished(client):
    table = client.table()
    table.move(0, "resign")
    return table


def ask(old, seat, key=None, via=None, **body):
    reply = (via or old.client).post(f"{old.path}/rematch", body, token=old.tokens[seat], key=key)
    return Table(
        old.client, reply["game"]["id"], [{"seat": n, "token": t} for n, t in old.tokens.items()]
    )


def offer(old):
    return (old.view()["rematch"] or {}).get("status")


def test_an_offer_is_noticed_by_waiting_on_the_finished_game(service, client):
    old = finished(client)
    view = old.view()
    assert (view["end_reason"], view["rematch"]) == ("resignation", None)
    waiting = service.begin(old.get, f"?after_version={view['version']}&wait=30", 1)
    new = ask(old, 0)
    assert waiting.get()["rematch"]["id"] == new.id
    assert (offer(old), old.view()["rematch"]["accepted"]) == ("offered", [0])
    assert (ask(old, 1).id, offer(old), ask(old, 0).id) == (new.id, "started", new.id)


@pytest.mark.parametrize("seat", [0, 1], ids=["withdrawn", "declined"])
def test_after_a_refusal_a_new_offer_can_be_made_but_a_repeat_makes_none(client, seat):
    old, key = finished(client), str(uuid.uuid4())
    first = ask(old, 0, key)
    first.move(seat, "resign")
    assert (offer(old), old.view()["rematch"]["declined_by"]) == ("declined", seat)
    assert (ask(old, 0, key).id, offer(old)) == (first.id, "declined")
    assert ask(old, 1).id != first.id
    assert old.view()["rematch"]["accepted"] == [1]


def test_an_offer_lapses(client, service):
    old = finished(client)
    first = ask(old, 0, expires_in=600)
    service.advance(601)
    service.run_due_work()
    assert offer(old) == "lapsed"
    assert first.get("/record")["end_reason"] == "abandoned"
    assert ask(old, 1).id != first.id


def test_accepting_needs_no_key_and_a_deleted_offer_can_be_made_again(apps):
    old = finished(apps.shop)
    assert apps.nobody.post(f"{old.path}/rematch", token=old.tokens[0]).code == "invalid_api_key"
    first = ask(old, 0)
    apps.shop.call("DELETE", first.path)
    second = ask(old, 0)
    assert first.id != second.id == ask(old, 1, via=apps.nobody).id
    assert second.view()["status"] == "playing"
