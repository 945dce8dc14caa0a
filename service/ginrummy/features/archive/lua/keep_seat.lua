-- Keep how a player's seat looked in one game, or '' if it looked like their profile.
local player, seats = unpack(KEYS)
local game, seat = unpack(ARGV)
if seat == '' or redis.call('HEXISTS', player, 'name') == 0 then return redis.call('HDEL', seats, game) end
return redis.call('HSET', seats, game, seat)
