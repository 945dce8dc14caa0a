-- Take games off a player's lists: the one named, and some that were never dealt and have expired.
local games, all, waiting, finished, undealt = unpack(KEYS)
local now, game = unpack(ARGV)
local ids = redis.call('ZRANGE', undealt, '-inf', now, 'BYSCORE', 'LIMIT', 0, 500)
if game ~= '' then ids[#ids + 1] = game end
for _, id in ipairs(ids) do
  local position = string.match(redis.call('HGET', games, id) or '', '^%d+ %a+ (%S+)') or ''
  for _, list in ipairs({ all, waiting, finished }) do redis.call('ZREM', list, position) end
  redis.call('HDEL', games, id)
  redis.call('ZREM', undealt, id)
end
