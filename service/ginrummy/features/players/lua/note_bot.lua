-- Note an automated player's heartbeat, and forget those that have had none lately.
local bots = unpack(KEYS)
local id, now, counts_ms = unpack(ARGV)
redis.call('ZADD', bots, now, id)
redis.call('ZREMRANGEBYSCORE', bots, '-inf', now - counts_ms)
redis.call('PEXPIRE', bots, counts_ms)
