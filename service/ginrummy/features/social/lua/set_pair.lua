-- Change a pair if it is as it was read, and see that its two halves will follow.
local pair, copying = unpack(KEYS)
local expected, value, job, due_at = unpack(ARGV)
if (redis.call('GET', pair) or '') ~= expected then return 0 end
if value == '' then redis.call('DEL', pair) else redis.call('SET', pair, value) end
schedule(copying, job, due_at)
return 1
