-- A page of a board, from an offset or centred on a player. Returns its offset, the board's size,
-- how many are above its first entry, and ids with their skills; or nil if that player is not there.
local skills, board, latest = unpack(KEYS)
local first, limit, around, current_season = unpack(ARGV)
-- Once a board has been read as a past one, no game that is still on its way may change it.
if tonumber(redis.call('HGET', latest, 'season') or 1) < tonumber(current_season) then
  redis.pcall('HSET', latest, 'season', current_season)
end
if around ~= '' then
  local rank = redis.call('ZREVRANK', board, around)
  if not rank then return false end
  first = math.max(0, rank - math.floor(limit / 2))
end
local ids = redis.call('ZRANGE', board, first, first + limit - 1, 'REV')
if #ids == 0 then return { tonumber(first), 0, 0, {}, {} } end
local above = redis.call('ZCOUNT', board, '(' .. redis.call('ZSCORE', board, ids[1]), '+inf')
return { tonumber(first), redis.call('ZCARD', board), above, ids, redis.call('HMGET', skills, unpack(ids)) }
