"""The Redis commands that the service uses. The start-up check and the manual's ACL come from here.

Each is written out as an example, because Redis judges a permission by the arguments too.
"""

KEY = "gin:{0}:timers"

NEEDED = """
    HELLO; PING; SELECT 0; TIME; WAIT 0 0; EVAL s 0; EVALSHA s 0;
    GET k; SET k v; INCR k; DEL k; UNLINK k; EXISTS k; RENAME k k; TYPE k; SCAN 0;
    EXPIRE k 1; PEXPIRE k 1; PEXPIREAT k 1; PERSIST k; TTL k; PTTL k; PEXPIRETIME k;
    HGET k f; HMGET k f; HGETALL k; HSET k f v; HSETNX k f v; HDEL k f; HEXISTS k f;
    HINCRBY k f 1; HLEN k;
    RPUSH k v; LINDEX k 0; LLEN k; LRANGE k 0 0; LTRIM k 0 0; SADD k v; SISMEMBER k v; SMEMBERS k;
    ZADD k 0 v; ZREM k v; ZCARD k; ZCOUNT k 0 0; ZSCORE k v; ZRANK k v; ZREVRANK k v; ZRANGE k 0 0;
    ZREMRANGEBYLEX k - -; ZREMRANGEBYRANK k 0 0; ZREMRANGEBYSCORE k 0 0;
    XADD k * f v; XRANGE k - +; XDEL k 0
"""
# Without these, workers poll. The subscriber finds that out for itself.
CHANNELS = ("PUBLISH", "SPUBLISH", "SUBSCRIBE", "UNSUBSCRIBE", "SSUBSCRIBE", "SUNSUBSCRIBE")


def examples() -> list[list[str]]:
    return [[KEY if word == "k" else word for word in each.split()] for each in NEEDED.split(";")]


def acl_line() -> str:
    names = dict.fromkeys([*(example[0] for example in examples()), "INFO", *CHANNELS])
    return f"ACL SETUSER gin on >password ~gin:* &gin:* +{' +'.join(names).lower()}"
