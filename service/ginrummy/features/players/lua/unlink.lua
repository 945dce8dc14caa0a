-- Forget an identity or a code, unless it has been given to a new player.
if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end
