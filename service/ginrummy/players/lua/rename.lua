-- Only a player who has a name, so that this cannot bring back one who is erased.
if redis.call('HEXISTS', KEYS[1], 'name') == 1 then redis.call('HSET', KEYS[1], 'name', ARGV[1]) end
