-- Remove a game and its timer, and wake its streams so that they end.
redis.call('DEL', KEYS[1], KEYS[2], KEYS[3])
redis.call('ZREM', KEYS[4], ARGV[1])
redis.call('PUBLISH', 'gin:' .. ARGV[1], '')
