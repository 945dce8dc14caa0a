-- Point a claim at another game, unless a repeat of the request already has. Returns the game.
local current = redis.call('HGET', KEYS[1], 'game')
if not current then return ARGV[2] end
if current ~= ARGV[1] then return current end
redis.call('HSET', KEYS[1], 'game', ARGV[2])
return ARGV[2]
