-- A page of one of a player's lists, the latest first, and its last position if there is more.
-- With `dealt`, it passes over games that ended before a deal, but over 1,000 at most.
local list, games, undealt = unpack(KEYS)
local before, limit, dealt = unpack(ARGV)
local most = limit + (dealt ~= '' and 1000 or 0)
local positions = redis.call('ZRANGE', list, before ~= '' and '(' .. before or '+', '-', 'BYLEX', 'REV', 'LIMIT', 0, most + 1)
local rows = {}
for i, position in ipairs(positions) do
  if #rows == tonumber(limit) or i > most then return { rows, positions[i - 1] } end
  local id = string.sub(position, 15)
  if dealt == '' or not redis.call('ZSCORE', undealt, id) then rows[#rows + 1] = redis.call('HGET', games, id) end
end
return { rows, false }
