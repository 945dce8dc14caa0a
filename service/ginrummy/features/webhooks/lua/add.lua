-- Put messages in an outbox, unless they are there. Returns how many a full outbox dropped.
-- It is sorted by the next try, so its oldest message is near one end or the other.
local outbox, limit, dropped = KEYS[1], tonumber(ARGV[1]), 0

local function made_at(entry) return tonumber(string.match(entry, '^%d+')) or 0 end

for i = 2, #ARGV do
  if not redis.call('ZSCORE', outbox, ARGV[i]) then
    if limit and redis.call('ZCARD', outbox) >= limit then
      local first, last = redis.call('ZRANGE', outbox, 0, 0)[1], redis.call('ZRANGE', outbox, -1, -1)[1]
      dropped = dropped + redis.call('ZREM', outbox, made_at(first) <= made_at(last) and first or last)
    end
    schedule(outbox, ARGV[i], string.match(ARGV[i], '^%d+'))
  end
end
return dropped
