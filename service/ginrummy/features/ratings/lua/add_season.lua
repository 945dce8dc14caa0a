-- Add a season after all others. Returns its number, or -1 if it is too early, or -2 if too many.
local seasons = unpack(KEYS)
local season, starts_at, most = unpack(ARGV)
local known = redis.call('ZSCORE', seasons, season)
if not known then
  if redis.call('ZCOUNT', seasons, starts_at, '+inf') > 0 then return -1 end
  if redis.call('ZCARD', seasons) + 1 >= tonumber(most) then return -2 end
end
redis.call('ZADD', seasons, known or starts_at, season)
return redis.call('ZRANK', seasons, season) + 2
