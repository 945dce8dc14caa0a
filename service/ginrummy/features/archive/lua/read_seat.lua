local player, seats = unpack(KEYS)
local name, avatar = unpack(redis.call('HMGET', player, 'name', 'avatar'))
return { name, avatar, redis.call('HGET', seats, ARGV[1]) }
