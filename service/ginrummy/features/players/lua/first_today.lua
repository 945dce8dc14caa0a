-- Returns 1 for the first call of a day.
local name, day = unpack(redis.call('HMGET', KEYS[1], 'name', 'active_day'))
if not name or tonumber(day or 0) >= tonumber(ARGV[1]) then return 0 end
redis.call('HSET', KEYS[1], 'active_day', ARGV[1])
return 1
