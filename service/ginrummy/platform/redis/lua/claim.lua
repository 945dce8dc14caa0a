-- The first request with an idempotency key fixes its fingerprint and salt; repeats read them.
if redis.call('HSETNX', KEYS[1], 'fingerprint', ARGV[1]) == 1 then
  redis.call('HSET', KEYS[1], 'salt', ARGV[2], 'game', '')
  redis.call('EXPIRE', KEYS[1], ARGV[3])
end
return redis.call('HMGET', KEYS[1], 'fingerprint', 'salt', 'game')
