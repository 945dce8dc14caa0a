-- List a tournament under its status. KEYS are the lists of all, open, running, finished and
-- cancelled ones. A status never goes back, so a late caller changes nothing.
local position, list, forget_before = ARGV[1], tonumber(ARGV[2]), ARGV[3]
for later = list + 1, #KEYS do
  if redis.call('ZSCORE', KEYS[later], position) then return end
end
redis.call('ZADD', KEYS[1], 0, position)
for i = 2, #KEYS do
  if i == list then redis.call('ZADD', KEYS[i], 0, position) else redis.call('ZREM', KEYS[i], position) end
end
for _, key in ipairs(KEYS) do redis.call('ZREMRANGEBYLEX', key, '-', '(' .. forget_before) end
