-- Set fields of a player who has a name, so that this cannot bring back one who is erased.
-- The first argument is HSET, or HSETNX with one field.
if redis.call('HEXISTS', KEYS[1], 'name') == 0 then return 0 end
return redis.call(ARGV[1], KEYS[1], unpack(ARGV, 2))
