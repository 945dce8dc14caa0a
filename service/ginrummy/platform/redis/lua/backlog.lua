-- One shard's backlog. Returns how much is set aside, and when each key's oldest work was due.
-- The argument has a letter for each further key: s for a stream, z for a schedule.
local kinds, since = ARGV[1], {}
for i = 2, #KEYS do
  if string.sub(kinds, i - 1, i - 1) == 's' then
    local first = redis.call('XRANGE', KEYS[i], '-', '+', 'COUNT', 1)[1]
    since[i - 1] = first and string.match(first[1], '%d+') or false
  else
    since[i - 1] = redis.call('ZRANGE', KEYS[i], 0, 0, 'WITHSCORES')[2] or false
  end
end
return { redis.call('XLEN', KEYS[1]), since }
