-- Keep a report, unless it is there, and return what is kept.
local report, list = unpack(KEYS)
local value, position, kept_ms, oldest = unpack(ARGV)
local known = redis.call('SET', report, value, 'NX', 'GET', 'PX', kept_ms)
if not known then redis.call('ZADD', list, 0, position) end
redis.call('ZREMRANGEBYLEX', list, '-', '(' .. oldest)
redis.call('PEXPIRE', list, kept_ms)
return known or value
