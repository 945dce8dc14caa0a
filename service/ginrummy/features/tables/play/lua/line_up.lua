-- Put a game in its party's line, unless it is there. Returns the games at the front.
local line = unpack(KEYS)
local game, now, front, kept_ms = unpack(ARGV)
redis.call('ZADD', line, 'NX', now, game)
redis.call('PEXPIRE', line, kept_ms)
return redis.call('ZRANGE', line, 0, front - 1)
