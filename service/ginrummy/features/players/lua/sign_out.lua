-- Whoever had a token could also have made a recovery code, so that goes too.
-- Devices that were registered before now get no more pushes.
local player, tokens = KEYS[1], KEYS[2]
redis.call('DEL', tokens)
redis.call('HDEL', player, 'recovery')
if redis.call('HEXISTS', player, 'name') == 1 then redis.call('HINCRBY', player, 'sign_outs', 1) end
