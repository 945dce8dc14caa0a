local failures, kept_ms = KEYS[1], ARGV[1]
local count = redis.call('HINCRBY', failures, 'count', 1)
redis.call('PEXPIRE', failures, kept_ms)
return count
