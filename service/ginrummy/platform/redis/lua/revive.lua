-- Move work that was set aside back among the failures that are due. Returns 0 if it has gone.
local aside, stream, failing = unpack(KEYS)
local id, failure = unpack(ARGV)
if redis.call('XDEL', aside, id) == 0 then return 0 end
redis.call('ZADD', failing, 0, failure)
publish(stream, '0')
return 1
