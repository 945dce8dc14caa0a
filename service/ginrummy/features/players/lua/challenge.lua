-- Count one more challenge from a player to another. Returns 0 if too many have had no game.
-- One counts for as long as it is open, and for a day if it was declined, withdrawn or lapsed.
local challenges, games, offering, undealt = unpack(KEYS)
local game, now, counts_ms, kept_ms, limit = unpack(ARGV)
if redis.call('ZSCORE', challenges, game) then return 1 end
local earlier = redis.call('ZRANGE', challenges, 0, -1, 'WITHSCORES')
for i = 1, #earlier, 2 do
  local id = earlier[i]
  local status = string.match(redis.call('HGET', games, id) or '', '^%d+ (%a+)')
  local was_dealt = status == 'playing' or (status == 'finished' and not redis.call('ZSCORE', undealt, id))
  local is_old = now - earlier[i + 1] > tonumber(counts_ms) and not redis.call('ZSCORE', offering, id)
  if was_dealt or is_old then redis.call('ZREM', challenges, id) end
end
if redis.call('ZCARD', challenges) >= tonumber(limit) then return 0 end
redis.call('ZADD', challenges, now, game)
redis.call('PEXPIRE', challenges, kept_ms)
return 1
