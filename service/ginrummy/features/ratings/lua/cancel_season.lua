-- Take back the latest season, if it has this number and has not started. Returns 0 otherwise.
local seasons = unpack(KEYS)
local number, now = unpack(ARGV)
local is_latest = redis.call('ZCARD', seasons) + 1 == tonumber(number)
if not is_latest or redis.call('ZCOUNT', seasons, '(' .. now, '+inf') == 0 then return 0 end
return redis.call('ZREMRANGEBYRANK', seasons, -1, -1)
