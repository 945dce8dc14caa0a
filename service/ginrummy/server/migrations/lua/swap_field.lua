-- Change a field of a hash, unless it has changed or gone. With `is_kept`, no key then expires.
local hash = unpack(KEYS)
local field, old, new, is_kept = unpack(ARGV)
if redis.call('HGET', hash, field) ~= old then return 0 end
redis.call('HSET', hash, field, new)
for _, key in ipairs(is_kept ~= '' and KEYS or {}) do redis.call('PERSIST', key) end
return 1
