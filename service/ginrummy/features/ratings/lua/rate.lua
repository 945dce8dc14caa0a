-- Store one game's new ratings, all or none. Returns the changes as they were first stored, or nil
-- if a rating has changed since it was read, or the season has closed.
-- More KEYS follow for each player: their history, their mark if erased, and where their rating was.
local skills, board, settled, unranked, latest, counted = unpack(KEYS)
local season, changes, kept_seconds, settled_games = unpack(ARGV)
local known = redis.call('GET', counted)
if known then
  redis.call('EXPIRE', counted, kept_seconds, 'XX')  -- a write, so that a WAIT covers the first try too
  return known
end
if tonumber(redis.call('HGET', latest, 'season') or 1) > tonumber(season) then return false end

local players = {}
for i = 5, #ARGV, 5 do
  local n = #players + 1
  local player = {
    id = ARGV[i], old_season = ARGV[i + 1], old = ARGV[i + 2], new = ARGV[i + 3], change = ARGV[i + 4],
    history = KEYS[4 + 3 * n], erased_rating = redis.call('GET', KEYS[5 + 3 * n]),
  }
  if (player.erased_rating or redis.call('HGET', KEYS[6 + 3 * n], player.id) or '') ~= player.old then return false end
  if not player.erased_rating and (redis.call('HGET', latest, player.id) or '1') ~= player.old_season then return false end
  players[n] = player
end

redis.call('SET', counted, changes, 'EX', kept_seconds)
for _, player in ipairs(players) do
  if not player.erased_rating then
    redis.call('HSET', skills, player.id, player.new)
    if season ~= '1' then redis.call('HSET', latest, player.id, season, 'season', season) end
    list(skills, board, settled, unranked, player.id, settled_games)
    redis.call('RPUSH', player.history, player.change)
  end
end
return changes
