-- Rewrite the revision unchanged. A WAIT after this write covers all that came before it.
if redis.call('HGET', KEYS[1], 'revision') ~= ARGV[1] then return 0 end
redis.call('HSET', KEYS[1], 'revision', ARGV[1])
return 1
