-- Put another player in, or take them out of, each of a player's three lists.
local other = ARGV[1]
for i, key in ipairs(KEYS) do
  if ARGV[i + 1] == '' then redis.call('ZREM', key, other) else redis.call('ZADD', key, ARGV[i + 1], other) end
end
