import pytest

from ginrummy.store.address import RedisAddress, parse_redis_url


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
