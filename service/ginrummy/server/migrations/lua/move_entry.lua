-- Move a member to another sorted set, with its score.
local score = redis.call('ZSCORE', KEYS[1], ARGV[1])
if not score then return end
redis.call('ZADD', KEYS[2], score, ARGV[1])
redis.call('ZREM', KEYS[1], ARGV[1])
