-- A hot key: a crowd enters at once, and each entrant takes the next number.
-- Enter a player, once. Returns their number, or -1 if entries are closed, -2 if it is full, or
-- -3 if one of their identities has entered before. More arguments are the marks of those.
local tournament, numbers, entrants, _, _, games, rows, standings, barred, attempts =  unpack(KEYS)
local player, most, row, no_place, has_own_game, is_barred = unpack(ARGV)
local known = redis.call('HGET', numbers, player)
if known then return tonumber(known) end
if redis.call('HGET', tournament, 'takes_entries') ~= '1' then return -1 end
if redis.call('HLEN', numbers) >= tonumber(most) then return -2 end
for i = 7, #ARGV do
  if redis.call('SISMEMBER', attempts, ARGV[i]) == 1 then return -3 end
end
for i = 7, #ARGV do redis.call('SADD', attempts, ARGV[i]) end
local number = redis.call('HINCRBY', tournament, 'last_number', 1)
redis.call('HSET', numbers, player, number)
redis.call('HSET', entrants, number, player)
redis.call('HSET', rows, number, row)
local score = string.format('%.0f', no_place - number)
redis.call('ZADD', standings, score, number)
if is_barred == '1' then redis.call('HSET', barred, number, score) end
if has_own_game == '1' then redis.call('RPUSH', games, string.format('[%d]', number)) end
return number
