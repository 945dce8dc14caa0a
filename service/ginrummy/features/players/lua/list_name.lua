-- Replace a player's row in the index of names. With no row, remove it.
local names, rows, guests = unpack(KEYS)
local id, row, look_at = unpack(ARGV)
local old = redis.call('HGET', rows, id)
if old and old ~= row then redis.call('ZREM', names, old) end
if look_at == '' then redis.call('ZREM', guests, id) else redis.call('ZADD', guests, look_at, id) end
if row == '' then return redis.call('HDEL', rows, id) end
redis.call('ZADD', names, 0, row)
return redis.call('HSET', rows, id, row)
