-- Remove a game if it is unchanged, and wake its streams so that they end.
-- With `deleted_at`, the archive may have a copy, and is asked to remove it.
local timers, idle, unpacked, news, archiving, deleted_games, deleted, game = unpack(KEYS)
local id, expected, last_news, deleted_at, is_listed = unpack(ARGV)
if (redis.call('HGET', game, 'revision') or '') ~= expected then return 0 end

redis.call('DEL', unpack(KEYS, 8))
for _, key in ipairs({ timers, idle, unpacked }) do redis.call('ZREM', key, id) end
if last_news ~= '' then append(news, id, last_news) end
if deleted_at ~= '' then
  redis.call('SET', deleted, deleted_at)
  schedule(archiving, id, deleted_at)
  if is_listed ~= '' then redis.call('SADD', deleted_games, id) end
end
publish(SHARDED and game or 'gin:' .. id, '')
return 1
