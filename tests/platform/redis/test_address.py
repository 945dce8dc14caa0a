from concurrent.futures import ThreadPoolExecutor

import pytest

from ginrummy.platform.config.values import redis_url
from ginrummy.platform.redis.address import RedisAddress, parse_redis_url
from tests.harness.client import Client
from tests.harness.processes import ROOT, Service, SmallService
from tests.harness.topologies import Single


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ("redis://db", RedisAddress("single", (("db", 6379),))),
        ("unix:///run/r.sock?db=2", RedisAddress("single", socket_path="/run/r.sock", db=2)),
        (
            "rediss://me:p%40ss@[::1]:7000/3?ssl_ca_certs=/ca.pem",
            RedisAddress(
                "single",
                (("::1", 7000),),
                db=3,
                tls={"ssl_ca_certs": "/ca.pem"},
                login={"username": "me", "password": "p@ss"},
            ),
        ),
        ("redis+cluster://a:1,b:2", RedisAddress("cluster", (("a", 1), ("b", 2)))),
        (
            "redis+sentinel://a,b:2/gin/1?sentinel_password=s",
            RedisAddress(
                "sentinel",
                (("a", 26379), ("b", 2)),
                service="gin",
                db=1,
                sentinel_login={"password": "s"},
            ),
        ),
    ],
)
def test_addresses(url, address):
    assert parse_redis_url(url) == address


@pytest.mark.parametrize(
    ("url", "says"),
    [
        ("hush:6379", "must start with"),
        ("redis://:hush@", "needs host"),
        ("redis://:hush@a:x", "needs host"),
        ("redis://:hush@a,b", "several hosts"),
        ("redis://:hush@a/x", "not a number"),
        ("redis://a?ssl_ca_certs=hush", "only these options"),
        ("redis+cluster://:hush@a/1", "only database 0"),
        ("redis+sentinel://:hush@a", "monitored name"),
    ],
)
def test_errors_say_why_and_never_quote_the_password(url, says):
    with pytest.raises(ValueError, match=says) as error:
        parse_redis_url(url)
    assert "hush" not in str(error.value)


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ("max_connections=lots", "max_connections"),
        ("ssl_check_hostname=maybe", "true or false"),
        ("ssl_cert_reqs=always", "required, optional or none"),
        ("ssl_cert_reqs=none&ssl_check_hostname=true", "needs a certificate check"),
        (f"ssl_keyfile={__file__}", "needs an ssl_certfile"),
        ("ssl_ca_certs=/absent.pem", "not a readable file"),
        (f"ssl_ca_certs={ROOT}/README.md", "PEM"),
    ],
    ids=range(7),
)
def test_bad_options_are_named(options, says):
    with pytest.raises(ValueError, match=says):
        redis_url(f"rediss://db?{options}")


def test_the_host_name_check_can_be_turned_off_and_connections_capped():
    with Single() as store:
        by_name = store.url.replace("127.0.0.1", "localhost")
        with Service(by_name) as strict:
            assert Client(strict.url).get("/readyz").status == 503
        url = f"{by_name}&ssl_check_hostname=false&max_connections=2"
        with (
            SmallService(url) as service,
            ThreadPoolExecutor(30) as pool,
        ):
            assert len(set(pool.map(lambda _: Client(service.url).table().id, range(60)))) == 60
            assert len(store.client.client_list()) == 2 + 1
