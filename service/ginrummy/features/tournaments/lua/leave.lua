-- Withdraw a player. Before the start, or if they are erased, nothing of the entry stays.
-- Returns their number, or nil if they had not entered.
local tournament, numbers, entrants, withdrawn, rows, standings, barred, director = unpack(KEYS)
local id, player, erase, is_contest, now = unpack(ARGV)
local number = redis.call('HGET', numbers, player)
if not number then return false end

local is_open = redis.call('HGET', tournament, 'takes_entries') == '1'
if erase ~= '' or (is_open and is_contest == '') then
  redis.call('HDEL', numbers, player)
  redis.call('HDEL', entrants, number)
  redis.call('HDEL', rows, number)
  redis.call('HDEL', barred, number)
  redis.call('ZREM', standings, number)
elseif redis.call('SADD', withdrawn, number) == 1 then
  if is_contest ~= '' then bar(standings, barred, number) end
  redis.call('HINCRBY', tournament, 'changes', 1)
  schedule(director, id, now)
end
return number
