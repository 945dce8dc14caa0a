-- Take or renew the right to migrate, and then set fields of the header. Returns 0 if another has it.
local header, lease = unpack(KEYS)
local holder, lease_ms = unpack(ARGV)
if (redis.call('GET', lease) or holder) ~= holder then return 0 end
redis.call('SET', lease, holder, 'PX', lease_ms)
if #ARGV > 2 then redis.call('HSET', header, unpack(ARGV, 3)) end
return 1
