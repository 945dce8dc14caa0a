for i = 1, 2 do redis.call('ZREM', KEYS[i], ARGV[1]) end
