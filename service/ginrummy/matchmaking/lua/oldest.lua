-- The oldest game in a quick-match queue, and when it was listed. An empty queue takes the
-- candidate, so simultaneous requests agree on one new game.
local candidate, now, seconds_kept = ARGV[1], ARGV[2], ARGV[3]
if redis.call('EXISTS', KEYS[1]) == 0 then
  redis.call('ZADD', KEYS[1], now, candidate)
  redis.call('EXPIRE', KEYS[1], seconds_kept)
end
return redis.call('ZRANGE', KEYS[1], 0, 0, 'WITHSCORES')
