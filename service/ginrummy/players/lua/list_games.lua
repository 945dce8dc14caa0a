-- A page of one of a player's lists, the latest first.
local list, games = KEYS[1], KEYS[2]
local rows = {}
for i, position in ipairs(redis.call('ZRANGE', list, ARGV[1], '-', 'BYLEX', 'REV', 'LIMIT', 0, ARGV[2])) do
  rows[i] = redis.call('HGET', games, string.sub(position, 15))
end
return rows
