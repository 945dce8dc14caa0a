-- Move a report to the closed ones, unless it has gone.
local report, open, closed = unpack(KEYS)
local value, position, kept_ms, oldest = unpack(ARGV)
if not redis.call('SET', report, value, 'XX', 'KEEPTTL') then return end
redis.call('ZREM', open, position)
redis.call('ZADD', closed, 0, position)
redis.call('ZREMRANGEBYLEX', closed, '-', '(' .. oldest)
redis.call('PEXPIRE', closed, kept_ms)
