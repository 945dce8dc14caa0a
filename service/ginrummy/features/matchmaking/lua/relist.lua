-- Keep a waiting game in its queue, or put it back in its old place.
local game, since, seconds_kept, rating = ARGV[1], ARGV[2], ARGV[3], ARGV[4]
redis.call('ZADD', KEYS[1], 'NX', since, game)
if rating ~= '' then redis.call('ZADD', KEYS[2], rating, game) end
for i = 1, 2 do redis.call('EXPIRE', KEYS[i], seconds_kept) end
