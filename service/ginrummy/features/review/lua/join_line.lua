-- Put a game in a party's line, unless it is there. Returns 0 if the line is full for this caller.
-- Each game that a caller has waiting puts their next one further back, so callers take turns too.
local line, lines = unpack(KEYS)
local party, caller, game, now, most_for_a_caller, longest, step_ms, kept_ms = unpack(ARGV)
redis.call('ZREMRANGEBYSCORE', line, '-inf', now - kept_ms)
local waiting, own = redis.call('ZRANGE', line, 0, -1), 0
for _, entry in ipairs(waiting) do
  if string.sub(entry, 1, #game) == game then return 1 end
  if string.sub(entry, #game + 2) == caller then own = own + 1 end
end
if own >= tonumber(most_for_a_caller) or (own > 0 and #waiting >= tonumber(longest)) then return 0 end
redis.call('ZADD', line, now + own * step_ms, game .. ' ' .. caller)
redis.call('PEXPIRE', line, kept_ms)
if not redis.call('ZSCORE', lines, party) then schedule(lines, party, now) end
return 1
