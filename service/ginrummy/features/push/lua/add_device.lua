-- Keep a device among a player's latest, and return those that make room for it.
local devices = unpack(KEYS)
local device, now, most, kept_ms = unpack(ARGV)
redis.call('ZADD', devices, now, device)
local old = redis.call('ZRANGE', devices, 0, -most - 1)
redis.call('ZREMRANGEBYRANK', devices, 0, -most - 1)
redis.call('PEXPIRE', devices, kept_ms)
return old
