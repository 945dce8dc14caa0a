-- Note that the service can take moves now. A long gap since the last note was an outage.
local pulse, outages = KEYS[1], KEYS[2]
local now, longest_gap, wants_outages = tonumber(ARGV[1]), tonumber(ARGV[2]), ARGV[3]
local last = tonumber(redis.call('SET', pulse, ARGV[1], 'GET') or 0)
if last > now then
  redis.call('SET', pulse, string.format('%.0f', last))  -- another machine's clock is ahead
elseif now - last > longest_gap then
  redis.call('RPUSH', outages, string.format('%.0f %.0f', last, now))
  redis.call('LTRIM', outages, -200, -1)
end
return wants_outages ~= '' and redis.call('LRANGE', outages, 0, -1)
