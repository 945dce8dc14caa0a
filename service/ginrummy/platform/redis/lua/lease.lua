-- Take due members by moving them to the end of a lease. If the taker dies, they fall due again.
local now, lease_ends, limit = ARGV[1], ARGV[2], ARGV[3]
local due = redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', now, 'LIMIT', 0, limit)
for _, member in ipairs(due) do redis.call('ZADD', KEYS[1], lease_ends, member) end
return due
