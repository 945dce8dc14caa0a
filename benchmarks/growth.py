"""Whether a move gets dearer in a long game or a full store, and what a game takes in Redis."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import median

import msgspec

from benchmarks import report
from benchmarks.load import SCRIPTS, Line, whole_games, wrk
from benchmarks.rig import one_worker, redis_server
from benchmarks.scripts import Script, Step, move_request, script
from ginrummy.engine.state import Deal
from ginrummy.features.tables.storage import keys
from ginrummy.platform.tokens import new_id
from tests.harness.client import Client, Table
from tests.harness.processes import RedisServer, Service, eventually

ROUNDS = 7


def play(service: Service, request: dict, steps: list[Step]) -> Table:
    table, line = Client(service.url, checked=False).table(**request), Line(service.port)
    for _, seat, move in steps:
        line.exchange(move_request(table.id, table.tokens[seat], move))
    return table


def copy_game(redis: RedisServer, game_id: str, copies: int) -> list[str]:
    """Much quicker than playing each copy up to the same point."""
    source = keys.of_game(game_id)
    snapshot = redis.client.hget(source.game, "snapshot")
    ids = [new_id() for _ in range(copies)]
    with redis.client.pipeline(transaction=False) as pipeline:
        for id in ids:
            for old, new in zip(source.own, keys.of_game(id).own, strict=True):
                pipeline.copy(old, new)
            renamed = snapshot.replace(game_id.encode(), id.encode())
            pipeline.hset(keys.of_game(id).game, "snapshot", renamed)
        pipeline.execute()
    return ids


def cost_ratio(cheap: Callable[[], float], dear: Callable[[], float]) -> float:
    cheap(), dear()
    return median(cheap() / dear() for _ in range(ROUNDS))


def one_hand_fifty_times() -> Script:
    """Seats swap cards as the deal moves, so that hand 50 has the very moves of hand 1."""
    deal = msgspec.convert(script(0).request["deals"][0], Deal)
    return script(0, 1000, (deal, msgspec.structs.replace(deal, hands=deal.hands[::-1])) * 25)


def long_game(redis: RedisServer, service: Service) -> None:
    request, steps = one_hand_fifty_times()

    def rate_in(hand: int) -> Callable[[], float]:
        table = play(service, request, [step for step in steps if step.hand_number < hand])
        measured = [step for step in steps if step.hand_number == hand]
        assert measured, "The game ended before this hand."

        def requests() -> Iterator[bytes]:
            while True:
                [id] = copy_game(redis, table.id, 1)
                yield from (move_request(id, table.tokens[s], move) for _, s, move in measured)

        return lambda: wrk(service.url, requests).rate

    ratio = cost_ratio(rate_in(1), rate_in(50))
    report.against("A move in hand 50 / one in hand 1", ratio, at_most=1.2)


def uncached(redis: RedisServer, service: Service) -> None:
    """With many workers, a move usually reaches one that does not have the game."""
    request, steps = script(0)
    request = {**request, "deals": request["deals"][:1]}
    starts = [(play(service, request, steps[:count]), steps[count]) for count in (6, 7)]

    def requests() -> Iterator[bytes]:
        while True:
            copies = [copy_game(redis, table.id, 50) for table, _ in starts]
            for ids in zip(*copies, strict=True):
                for id, (table, (_, seat, move)) in zip(ids, starts, strict=True):
                    yield move_request(id, table.tokens[seat], move)

    @contextmanager
    def metered() -> Iterator[None]:
        before = redis.client.info("all")
        yield
        after = redis.client.info("all")
        seconds = sum(after[kind] - before[kind] for kind in ("used_cpu_sys", "used_cpu_user"))
        moves = after["cmdstat_rpush"]["calls"] - before["cmdstat_rpush"]["calls"]
        redis_costs.append(seconds / moves)

    redis_costs: list[float] = []
    ratio = cost_ratio(
        lambda: wrk(service.url, lambda: whole_games(service.url)).rate,
        lambda: wrk(service.url, requests, during=metered).rate,
    )
    report.figure("A move on a game not in the worker's cache / one in it", f"{ratio:.2f}")
    report.figure("  Redis's CPU time for such a move", f"{median(redis_costs) * 1e6:.0f} µs")


def full_store() -> None:
    def rate_with(games: int, redis: RedisServer, service: Service) -> Callable[[], float]:
        copy_game(redis, Client(service.url).table().id, games)
        return lambda: wrk(service.url, lambda: whole_games(service.url)).rate

    with redis_server() as a, redis_server() as b, one_worker(a) as few, one_worker(b) as many:
        ratio = cost_ratio(rate_with(10_000, a, few), rate_with(100_000, b, many))
    report.against("A move with 100,000 stored games / with 10,000", ratio, at_most=1.2)


def storage(redis: RedisServer, service: Service) -> None:
    def kib(table: Table, *, less_deals: bool = False) -> float:
        if less_deals:
            eventually(lambda: redis.client.hexists(keys.of_game(table.id).game, "packed_log"))
            # Leave out the script's preset deals, which a real game does not have
            redis.client.hdel(keys.of_game(table.id).game, "deals")
        used = (redis.client.memory_usage(key, samples=0) for key in keys.of_game(table.id).own)
        return sum(filter(None, used)) / 1024

    report.against("KiB of Redis for a newly dealt game", kib(play(service, {}, [])), at_most=4)
    sizes = [kib(play(service, *script(n)), less_deals=True) for n in range(SCRIPTS)]
    moves = [len(script(n).steps) for n in range(SCRIPTS)]
    report.against(
        f"KiB for a finished game, median ({median(moves):.0f} moves)", median(sizes), at_most=6
    )
    report.against(f"  the largest of {SCRIPTS} ({max(moves)} moves)", max(sizes))


def run() -> None:
    report.heading("Growth")
    with redis_server() as redis, one_worker(redis, GIN_PACK_AFTER=0) as service:
        storage(redis, service)
    with redis_server() as redis, one_worker(redis) as service:
        long_game(redis, service)
        uncached(redis, service)
    full_store()
