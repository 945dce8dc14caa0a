-- Take a player's place away, or give it back. One who has left a contest does not get it back.
local numbers, withdrawn, standings, barred = unpack(KEYS)
local player, is_barred, is_contest = unpack(ARGV)
local number = redis.call('HGET', numbers, player)
if not number then return end
if is_barred ~= '' then return bar(standings, barred, number) end
local score = redis.call('HGET', barred, number)
if score and not (is_contest ~= '' and redis.call('SISMEMBER', withdrawn, number) == 1) then
  redis.call('HDEL', barred, number)
  redis.call('ZADD', standings, score, number)
end
