-- Put messages in an outbox, unless they are there. Returns how many a full outbox dropped.
local outbox, limit, dropped = KEYS[1], tonumber(ARGV[1]), 0
for i = 2, #ARGV do
  if not redis.call('ZSCORE', outbox, ARGV[i]) then
    schedule(outbox, ARGV[i], string.match(ARGV[i], '^%d+'))
    -- The highest score is the longest back-off, so the longest failing message makes room.
    if redis.call('ZCARD', outbox) > limit then
      redis.call('ZPOPMAX', outbox)
      dropped = dropped + 1
    end
  end
end
return dropped
