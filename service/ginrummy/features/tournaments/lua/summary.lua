-- A tournament's state, how many have entered it, and whether this player has.
local tournament, numbers = KEYS[1], KEYS[2]
return { redis.call('HGET', tournament, 'state'), redis.call('HLEN', numbers), redis.call('HEXISTS', numbers, ARGV[1]) }
