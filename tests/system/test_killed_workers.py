"""Changes that take several steps, while the workers that make them are killed."""

import random
from concurrent.futures import ThreadPoolExecutor

from tests.harness.client import Client
from tests.harness.people import guests
from tests.harness.phones import PersistentClient
from tests.harness.processes import SmallService, eventually

FRIENDS, BLOCKS = "/v1/players/me/friends", "/v1/players/me/blocks"


def test_100_pairs_who_ask_accept_and_block_at_once_agree_though_workers_are_killed(own_redis):
    with SmallService(own_redis.url, WEB_CONCURRENCY=2) as service:
        people, dice = guests(Client(service.url, checked=False), 200), random.Random(1)
        pairs, calls = list(zip(people[::2], people[1::2], strict=True)), []
        for number, (north, south) in enumerate(pairs):
            own = [(north, FRIENDS, south), (south, FRIENDS, north)]
            own += [(north, BLOCKS, south)] * (number % 2) + [(south, BLOCKS, north)] * (
                number % 4 == 1
            )
            calls += dice.sample(own, len(own))

        def send(call):
            sender, path, other = call
            PersistentClient(service.url).call("PUT", f"{path}/{other.id}", token=sender.token)

        with ThreadPoolExecutor(40) as pool:
            sent = [pool.submit(send, call) for call in calls]
            for done in sent[20::70]:
                done.result()
                for worker in service.workers():
                    worker.kill()
            assert not any(each.result() for each in sent)
        eventually(lambda: not own_redis.keys("*:pairs"))
        for number, (north, south) in enumerate(pairs):
            friends = north.friends(), south.friends()
            assert friends == (
                ({}, {}) if number % 2 else ({south.id: "friend"}, {north.id: "friend"})
            )
            blocks = [len(each.get(BLOCKS)["blocks"]) for each in (north, south)]
            assert blocks == [number % 2, number % 4 == 1]
