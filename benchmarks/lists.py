"""Whether a page gets dearer as its list grows, and what a player takes in Redis."""

import random
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from statistics import median
from time import perf_counter

from benchmarks import report
from benchmarks.load import Line
from benchmarks.rig import one_worker, redis_server
from benchmarks.scripts import read_request
from ginrummy.features.players.keys import of_player
from ginrummy.features.ratings.model import Skill
from ginrummy.features.ratings.store import Pool, encode_skill
from ginrummy.platform.apps import key_of
from ginrummy.platform.tokens import digest, new_id
from tests.harness.client import Client
from tests.harness.people import Person, guests
from tests.harness.processes import RedisServer, Service, eventually


def cost_ratio(service: Service, short: bytes, long: bytes) -> float:
    line = Line(service.port)

    def seconds(request: bytes) -> float:
        started = perf_counter()
        line.exchange(request)
        return perf_counter() - started

    pairs = [(seconds(short), seconds(long)) for _ in range(400)]
    return median(pair[1] for pair in pairs) / median(pair[0] for pair in pairs)


def pages_of_games(service: Service, client: Client) -> None:
    def with_games(person: Person, count: int) -> bytes:
        def play(_: int) -> None:
            request = {"players": [{"player_id": "me"}, {"open": True}]}
            while (reply := person.post("/v1/games", request)).code == "too_many_games":
                pass  # the ends of the last ones are still on their way to the list
            person.resign(reply["game"]["id"])

        with ThreadPoolExecutor(4) as pool:
            list(pool.map(play, range(count)))
        eventually(lambda: not person.games("?status=waiting"), 120)
        return read_request("/v1/players/me/games", person.token)

    few, many = guests(client, 2)
    ratio = cost_ratio(service, with_games(few, 100), with_games(many, 10_000))
    report.against("A page of 10,000 games / of 100", ratio, at_most=1.2)


def pages_of_friends(service: Service, client: Client) -> None:
    own, *others = guests(client, 1001)
    for number, other in enumerate(others):
        own.befriend(other), other.befriend(own)
        if number < 200:
            own.resign(own.challenge(other).id)
    for limit in (50, 200):
        paths = (f"/v1/players/me/{kind}?limit={limit}" for kind in ("games", "friends"))
        ratio = cost_ratio(service, *(read_request(path, own.token) for path in paths))
        report.against(f"A page of {limit} of 1,000 friends / of games", ratio, at_most=2)


def fill_board(redis: RedisServer, pool: str, count: int, model: Person) -> str:
    """Written straight into Redis, as copies of one real player. Half of them are tied.

    It returns the middle one.
    """
    keys, dice = Pool(None, None, pool).boards(1), random.Random(1)
    fields = redis.client.hgetall(of_player(model.id).player)
    for _ in range(count // 10_000):
        ratings = (dice.gauss(1500, 200) if n % 2 else 1500 for n in range(10_000))
        skills = {new_id(): Skill(rating, 60, 30) for rating in ratings}
        pipeline = redis.client.pipeline(transaction=False)
        pipeline.hset(keys.skills, mapping={id: encode_skill(each) for id, each in skills.items()})
        pipeline.zadd(keys.board, {id: each.rating for id, each in skills.items()})
        copy = "for _, key in ipairs(KEYS) do redis.call('HSET', key, unpack(ARGV)) end"
        names = [of_player(id).player for id in skills]
        pipeline.eval(copy, len(names), *names, *(part for pair in fields.items() for part in pair))
        pipeline.execute()
    return redis.client.zrange(keys.board, count // 2, count // 2)[0].decode()


def pages_of_boards(redis: RedisServer, service: Service, person: Person) -> None:
    sizes = {"oklahoma": 10_000, "straight": 1_000_000}
    middles = {pool: fill_board(redis, pool, count, person) for pool, count in sizes.items()}
    queries: dict[str, Callable[[str], str]] = {
        "": lambda _: "",
        " around a player": lambda id: f"?around={id}",
    }
    for label, query in queries.items():
        paths = [f"/v1/leaderboards/{pool}{query(id)}" for pool, id in middles.items()]
        assert [len(person.get(path)["entries"]) for path in paths] == [50, 50]
        ratio = cost_ratio(service, *map(read_request, paths))
        report.against(f"A page{label} of 1,000,000 players / of 10,000", ratio, at_most=1.5)


def searches(redis: RedisServer) -> None:
    """Two apps' indexes are written straight into Redis. The players who are found are real."""
    sizes, dice = {"small": 10_000, "large": 1_000_000}, random.Random(1)
    with one_worker(redis, GIN_API_KEYS=",".join(sizes)) as service:
        for key, count in sizes.items():
            backend = Client(service.url, {"X-API-Key": key}, checked=False)
            for n in range(50):
                backend.post("/v1/players", {"external_id": str(n), "name": f"Cardinal {n}"})
            for _ in range(count // 10_000):
                rows = {f"{dice.getrandbits(40):x}\0{'a' * 20}": 0 for _ in range(10_000)}
                redis.client.zadd(key_of(digest(key), "names"), rows)
            assert len(backend.get("/v1/admin/players?q=card")["players"]) == 50
        head = "GET /v1/admin/players?q=card HTTP/1.1\r\nHost: x\r\nX-API-Key: {}\r\n\r\n"
        ratio = cost_ratio(service, *(head.format(key).encode() for key in sizes))
    report.against("A search among 1,000,000 players / among 10,000", ratio, at_most=2)


def memory_of_players(redis: RedisServer, client: Client) -> None:
    def bytes_each() -> float:
        names = {
            *redis.keys("*:player:*"),
            *redis.keys("*:ratings:*"),
            *redis.keys("*:friend-code:*"),
        }
        return sum(redis.client.memory_usage(name, samples=0) or 0 for name in names) / len(people)

    people = guests(client, 200)
    report.figure("Bytes of Redis for a new guest", f"{bytes_each():.0f}")
    for first, second in zip(people[::2], people[1::2], strict=True):
        for _ in range(10):
            first.resign(first.challenge(second, rated=True).id)
    eventually(lambda: not redis.keys("*:news"))
    report.figure("  and after ten rated games, without the games", f"{bytes_each():.0f}")


def run() -> None:
    report.heading("Lists and players")
    with redis_server() as redis, one_worker(redis, GIN_GUEST_LIMIT="off") as service:
        redis.client.config_set("appendonly", "no")
        client = Client(service.url, checked=False)
        memory_of_players(redis, client)
        pages_of_games(service, client)
        pages_of_friends(service, client)
        pages_of_boards(redis, service, guests(client, 1)[0])
    with redis_server() as redis:
        searches(redis)
