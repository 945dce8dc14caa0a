-- The number of the latest notice, and those after a number in each inbox that is named.
local after, limit = unpack(ARGV)
local found = { redis.call('HGET', KEYS[1], 'last_notice') or 0 }
for i = 2, #KEYS do found[i] = redis.call('ZRANGE', KEYS[i], '(' .. after, '+inf', 'BYSCORE', 'LIMIT', 0, limit) end
return found
