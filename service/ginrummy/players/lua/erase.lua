-- Remove all that says who a player was. What is left lets the erasure find their games.
local player, tokens, inbox = KEYS[1], KEYS[2], KEYS[11]
local app = redis.call('HGET', player, 'app')
if not app or redis.call('HEXISTS', player, 'erased') == 1 then return end
redis.call('DEL', player, tokens, inbox)
redis.call('HSET', player, 'app', app, 'erased', 1)
for _, key in ipairs(KEYS) do redis.call('PERSIST', key) end
schedule(KEYS[12], ARGV[1], ARGV[2])
