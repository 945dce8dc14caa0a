-- Point at another game, unless a repeat of the request already has. Returns the game to try.
local away_from, game, seconds = ARGV[1], ARGV[2], ARGV[3]
local current = redis.call('HGET', KEYS[1], 'game')
if current and current ~= away_from then return current end
redis.call('HSET', KEYS[1], 'game', game)
if redis.call('TTL', KEYS[1]) < 0 then redis.call('EXPIRE', KEYS[1], seconds) end
return game
