-- Note what a seat's client did. `heard` is when it was last heard from, or minus when it hung up.
-- `watching` has its open connections, each scored by when it stops counting.
local heard, watching = KEYS[1], KEYS[2]
local now, heard_at, connection, counts_until = ARGV[1], ARGV[2], ARGV[3], ARGV[4]
if heard_at ~= '' then redis.call('SET', heard, heard_at, 'PX', 30000) end
if connection ~= '' then
  redis.call('ZADD', watching, counts_until, connection)
  redis.call('ZREMRANGEBYSCORE', watching, '-inf', now)
  redis.call('PEXPIRE', watching, 30000)
end
