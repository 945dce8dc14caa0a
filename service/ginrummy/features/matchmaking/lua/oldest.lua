-- The oldest game in a quick-match queue, and when it was listed. The arguments after the third
-- are games to pass over. If none is left, the candidate is listed, so simultaneous requests agree
-- on one new game.
local candidate, now, seconds_kept = ARGV[1], ARGV[2], ARGV[3]
local is_avoided = {}
for i = 4, #ARGV do is_avoided[ARGV[i]] = true end
local oldest = redis.call('ZRANGE', KEYS[1], 0, #ARGV - 3, 'WITHSCORES')
for i = 1, #oldest, 2 do
  if not is_avoided[oldest[i]] then return { oldest[i], oldest[i + 1] } end
end
redis.call('ZADD', KEYS[1], now, candidate)
redis.call('EXPIRE', KEYS[1], seconds_kept)
return { candidate, now }
