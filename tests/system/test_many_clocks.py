from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

from tests.harness.client import Client
from tests.harness.processes import Service, eventually


def test_1000_clocks_that_expire_within_seconds_on_two_workers_each_fire_once(own_redis):
    with Service(own_redis.url, WEB_CONCURRENCY=2) as service, ThreadPoolExecutor(4) as pool:
        client = Client(service.url, checked=False)
        request = {"clock": {"turn_seconds": 5, "on_timeout": "forfeit"}}
        games = list(pool.map(lambda _: client.post("/v1/games", request)["game"], range(1000)))
        eventually(lambda: service.metric("gin_turn_timeouts_total") >= 1000, 90, 0.5)
        delays = []
        for game in games:
            events = client.get(f"/v1/games/{game['id']}/events")["events"]
            [at] = [event["at"] for event in events if event["type"] == "timed_out"]
            delay = datetime.fromisoformat(at) - datetime.fromisoformat(game["turn_deadline"])
            delays.append(delay.total_seconds())
        print(f"They fired from {min(delays):.2f} to {max(delays):.2f} s after their deadlines.")
        assert (service.metric("gin_turn_timeouts_total"), min(delays) >= 0) == (1000, True)
