-- Set fields of a hash. It is a script so that a full Redis takes it too.
return redis.call('HSET', KEYS[1], unpack(ARGV))
