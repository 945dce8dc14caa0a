"""A clock that only the test moves. Redis's keys expire by it too."""

from ginrummy.platform.times import moment

START = 4_102_488_000_000  # noon on 1 January 2100, so Redis's own clock never reaches an expiry

# A key that expires in Redis's near future was given a time to live since the last call. That
# becomes a time on our clock. Rounding up takes out the real time that has passed meanwhile.
_EXPIRE = """#!lua flags=allow-cross-slot-keys,allow-oom
local start, before, now = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
for _, key in ipairs(redis.call('KEYS', '*')) do
  local at = redis.call('PEXPIRETIME', key)
  if at > 0 and at < start then
    at = before + math.ceil(redis.call('PTTL', key) / 10000) * 10000
    redis.call('PEXPIREAT', key, string.format('%.0f', at))
  end
  if at > 0 and at <= now then redis.call('DEL', key) end
end
"""


class Clock:
    def __init__(self, store):
        self._servers, self.now = [node.client for node in store.primaries()], START

    def __call__(self):
        return self.now

    def tick(self):
        """So that no two requests have the same time."""
        self.now += 1

    def jump(self, seconds):
        before, self.now = self.now, self.now + round(seconds * 1000)
        for server in self._servers:
            server.eval(_EXPIRE, 0, START, before, self.now)

    def in_seconds(self, seconds):
        return moment(self.now + round(seconds * 1000)).isoformat()
