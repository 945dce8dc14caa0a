-- A hot key: every game of an app ends here, and only Redis knows the place that it gets.
-- Add a game's result unless it is there, and drop what is older than the feed keeps.
-- More arguments name the daily figures that it adds to.
local feed, seen, rewritten, days = unpack(KEYS)
local game, result, kept_ms = unpack(ARGV)
if redis.call('ZSCORE', seen, game) then return end
local now = redis.call('TIME')[1] * 1000
local oldest = string.format('%.0f', now - kept_ms)
local id = redis.call('XADD', feed, 'MINID', '~', oldest, '*', 'result', result)
redis.call('ZADD', seen, string.match(id, '%d+'), game)  -- after a failover, ids can be ahead of the clock
for _, old in ipairs(redis.call('ZRANGE', seen, '-inf', oldest, 'BYSCORE', 'LIMIT', 0, 10)) do
  redis.call('ZREM', seen, old)
end
redis.call('ZREMRANGEBYLEX', rewritten, '-', '(' .. oldest)
for i = 4, #ARGV do redis.call('HINCRBY', days, ARGV[i], 1) end
for _, key in ipairs({ feed, seen, rewritten }) do redis.call('PEXPIRE', key, kept_ms) end
