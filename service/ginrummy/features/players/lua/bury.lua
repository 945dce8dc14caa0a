-- Returns 1 if there is no such player, and then sees that no sign-in under way can make one.
local player, seconds = KEYS[1], ARGV[1]
if redis.call('HEXISTS', player, 'name') == 1 then return 0 end
if redis.call('HSETNX', player, 'erased', 1) == 1 then redis.call('EXPIRE', player, seconds) end
return 1
