-- A page of the board, from an offset or centred on a player. Returns its offset, the board's
-- size, and ids with their skills; or nil if that player is not on the board.
local skills, board = KEYS[1], KEYS[2]
local first, limit, around = tonumber(ARGV[1]), tonumber(ARGV[2]), ARGV[3]
if around ~= '' then
  local rank = redis.call('ZREVRANK', board, around)
  if not rank then return false end
  first = math.max(0, rank - math.floor(limit / 2))
end
local ids = redis.call('ZRANGE', board, first, first + limit - 1, 'REV')
return { first, redis.call('ZCARD', board), ids, #ids > 0 and redis.call('HMGET', skills, unpack(ids)) or {} }
