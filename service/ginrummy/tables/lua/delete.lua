-- Remove a game if it is unchanged, and wake its streams so that they end.
-- A full Redis allows DEL, and then allows the rest of the script.
local timers, unpacked, news, game = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local id, expected, last_news = ARGV[1], ARGV[2], ARGV[3]
if redis.call('HGET', game, 'revision') ~= expected then return 0 end

redis.call('DEL', unpack(KEYS, 4))
redis.call('ZREM', timers, id)
redis.call('ZREM', unpacked, id)
if last_news ~= '' then append(news, id, last_news) end
publish(SHARDED and game or 'gin:' .. id, '')
return 1
