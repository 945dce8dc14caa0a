"""Changing keys and names never strands a player."""

import pytest

from tests.harness.client import Client
from tests.harness.people import Provider, guest

pytestmark = pytest.mark.every_topology

USER = {"external_id": "42"}


def signed_in(service, key, body=USER):
    return Client(service.url, {"X-API-Key": key}).post("/v1/players", body)["player"]["id"]


@pytest.fixture
def with_apps(serve, tmp_path):
    def start(text):
        (tmp_path / "apps.toml").write_text(text)
        return serve(GIN_APPS=tmp_path / "apps.toml")

    return start


def test_a_key_is_rotated_and_then_moves_into_an_apps_file(serve, with_apps):
    before = signed_in(serve(GIN_API_KEYS="old"), "old")
    assert signed_in(serve(GIN_API_KEYS="new,old"), "new") == before
    assert signed_in(serve(GIN_API_KEYS="new"), "new") == before
    assert signed_in(with_apps('[apps.default]\nkeys = ["third"]'), "third") == before


def test_adding_a_key_keeps_the_guests_and_their_games(serve):
    player = guest(Client(serve().url))
    game_id = player.post("/v1/games")["game"]["id"]
    backend = Client(serve(GIN_API_KEYS="key").url, {"X-API-Key": "key"})
    assert backend.get(f"/v1/admin/players/{player.id}").status == 200
    assert backend.post(f"/v1/games/{game_id}/abort").status == 200


def test_an_app_with_players_is_kept_renamed_or_retired(with_apps):
    before = signed_in(with_apps('[apps.shop]\nkeys = ["key"]\n[apps.unused]\nkeys = ["b"]'), "key")
    renamed = '[apps.store]\nkeys = ["key"]\n'
    with pytest.raises(Exception, match=r'the app shop.*`stored_as = "shop"`.*`retired = true`'):
        with_apps(renamed)
    assert signed_in(with_apps(f'{renamed}stored_as = "shop"'), "key") == before
    assert signed_in(with_apps(f"{renamed}[apps.shop]\nretired = true"), "key") != before


def test_a_provider_with_players_is_kept_renamed_or_retired(with_apps):
    with Provider() as provider:
        provider.add_key("key", "RS256")
        app, token = '[apps.shop]\nkeys = ["key"]\n', {"id_token": provider.token("42", "key")}
        first = with_apps(f"{app}[apps.shop.providers.apple]\n{provider.settings()}")
        before = signed_in(first, "key", token)
        renamed = f"{app}[apps.shop.providers.ios]\n{provider.settings()}"
        for text in (app, renamed):
            with pytest.raises(Exception, match="the provider apple of the app shop"):
                with_apps(text)
        assert signed_in(with_apps(f'{renamed}stored_as = "apple"'), "key", token) == before
        assert signed_in(with_apps(f"{app}[apps.shop.providers.apple]\nretired = true"), "key")


@pytest.mark.parametrize("missing", [None, ""])
def test_an_empty_external_id_makes_no_guest(apps, missing):
    refused = apps.shop.post("/v1/players", {"external_id": missing})
    assert (refused.status, apps.store.keys("*:player:*")) == (422, [])
