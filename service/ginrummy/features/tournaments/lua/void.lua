-- Take the points of a contest's game out of its player's line.
local rows, standings, barred = unpack(KEYS)
local number, row = unpack(ARGV)
if redis.call('HEXISTS', rows, number) == 0 then return end
redis.call('HSET', rows, number, row)
set_score(standings, barred, number, no_place(number))
