-- Rewrite the revision unchanged. A WAIT after this write covers all that came before it.
-- A full Redis would refuse the HSET, unless the script has already deleted something.
if redis.call('HGET', KEYS[1], 'revision') ~= ARGV[1] then return 0 end
redis.call('HDEL', KEYS[1], 'nothing')
redis.call('HSET', KEYS[1], 'revision', ARGV[1])
return 1
