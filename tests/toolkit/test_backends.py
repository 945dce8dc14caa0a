"""The backend's calls in both libraries."""

import subprocess

import pytest

from ginrummy import Backend, Client, Unreachable
from tests.harness.processes import ROOT, RedisServer, SmallService, eventually, free_port

IN_JAVASCRIPT = """
const gin = new (await import(process.argv[1])).Backend(process.argv[2], { apiKey: "key" });
const [north, south] = [await gin.signIn("a", { expires_in: 600 }), await gin.signIn("b")];
await gin.queue(north.token, { reference: "1" });
const { game } = await gin.queue(south.token, { reference: "2", key: "a key that is long enough" });
await gin.replaceSeatToken(game.id, 0);
await gin.abortGame(game.id);
await gin.deleteGame((await gin.offerRematch(game.id, north.token)).id);
await gin.createGame({ players: [{ player_id: south.player.id }, { bot: "easy" }] });
await gin.erasePlayer(south.player.id);
await gin.call("players/me", { method: "PATCH", body: { name: "Done" }, token: north.token });
while ((await gin.results()).results.length < 3);
"""


def in_python(url):
    gin = Backend(url, api_key="key")
    north, south = (gin.sign_in(id, expires_in=600) for id in "ab")
    gin.queue(north.token, reference="1")
    game = gin.queue(south.token, reference="2", key="a key that is long enough").game
    gin.replace_seat_token(game.id, 0)
    gin.abort_game(game.id)
    gin.delete_game(gin.offer_rematch(game.id, north.token).id)
    gin.create_game(players=[{"player_id": south.player.id}, {"bot": "easy"}])
    gin.erase_player(south.player.id)
    gin.call("players/me", method="PATCH", body={"name": "Done"}, token=north.token)


def in_javascript(url):
    library = ROOT / "service/ginrummy/web/client/index.js"
    command = ["node", "--input-type=module", "-e", IN_JAVASCRIPT, library, url]
    subprocess.run(command, check=True, timeout=60)


@pytest.mark.parametrize("run", [in_python, in_javascript])
def test_a_backend_signs_in_pairs_manages_and_reads_results(run):
    with RedisServer() as store, SmallService(store.url, GIN_API_KEYS="key") as service:
        run(service.url)
        gin = Backend(service.url, api_key="key")
        page = eventually(lambda: len((found := gin.results()).results) == 3 and found)
        assert {r.reason: [seat.reference for seat in r.players] for r in page.results} == {
            "aborted": ["1", "2"],
            "deleted": [None, None],
            "resignation": [None, None],
        }
        assert (gin.results(page.next_cursor).results, gin.sign_in("a").player.name) == ([], "Done")


def test_another_code_replaces_a_sign_in_that_was_cut_off(own_redis):
    with SmallService(own_redis.url) as service:
        (owner := Client(service.url)).sign_in(name="North")
        code, store = owner.call("players/me/recovery-code", method="POST")["code"], {}
        cut_off = Client(f"http://127.0.0.1:{free_port()}", store=store, patience=0)
        with pytest.raises(Unreachable):
            cut_off.sign_in(recovery_code="0" * 16)
        assert Client(service.url, store=store).sign_in(recovery_code=code).name == "North"
