-- Take a player's seat's metadata out of one result. A stream's entry cannot be changed, so the
-- result moves to `rewritten`, under the same place.
local feed, rewritten = unpack(KEYS)
local id, padded_id, player, kept_ms = unpack(ARGV)

local function without_metadata(result)
  local _, first = string.find(result, '"player_id":"' .. player .. '","external_id":null,"metadata":{', 1, true)
  if not first then return nil end
  local last, in_string = first + 1, false
  while in_string or string.sub(result, last, last) ~= '}' do
    local char = string.sub(result, last, last)
    if char == '"' then in_string = not in_string end
    last = last + (char == '\\' and 2 or 1)
  end
  return last > first + 1 and string.sub(result, 1, first) .. string.sub(result, last)
end

local entry = redis.call('XRANGE', feed, id, id)[1]
local old = entry and padded_id .. ' ' .. entry[2][2]
  or redis.call('ZRANGE', rewritten, '[' .. padded_id, '(' .. padded_id .. '~', 'BYLEX')[1]
local new = old and without_metadata(old)
if not new then return end
if entry then redis.call('XDEL', feed, id) end
redis.call('ZADD', rewritten, 0, new)
redis.call('ZREM', rewritten, old)
redis.call('PEXPIRE', rewritten, kept_ms)
