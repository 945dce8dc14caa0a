-- Replace a player's ratings in several seasons. Returns 0 if their history has changed since it
-- was read. Three more KEYS follow for each season, and one argument: the rating, or '' for none.
local history, latest, unranked = unpack(KEYS)
local id, length, entry, last_season, settled_games = unpack(ARGV)
if redis.call('LLEN', history) ~= tonumber(length) then return 0 end
redis.call('RPUSH', history, entry)
if last_season == '1' then redis.call('HDEL', latest, id) else redis.call('HSET', latest, id, last_season) end
for n = 1, #ARGV - 5 do
  local skills, board, settled = unpack(KEYS, 1 + 3 * n, 3 + 3 * n)
  if ARGV[5 + n] == '' then redis.call('HDEL', skills, id) else redis.call('HSET', skills, id, ARGV[5 + n]) end
  list(skills, board, settled, unranked, id, settled_games)
end
return 1
