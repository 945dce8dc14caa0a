-- A wake-up is only a hint, so a Redis user without channels must not fail the write before it.
-- SPUBLISH stays on the cluster node that holds the channel's slot.
local function publish(channel, message)
  redis.pcall(SHARDED and 'SPUBLISH' or 'PUBLISH', channel, message)
end

-- Workers remember the earliest time in each schedule, so only a new earliest time is announced.
local function schedule(key, member, at)
  if at == '' then return redis.call('ZREM', key, member) end
  redis.call('ZADD', key, at, member)
  if redis.call('ZRANK', key, member) == 0 then publish(key, at) end
end

-- Workers keep looking at a stream until it is empty, so under load they need no more wake-ups.
local function append(key, subject, body, wake_ups)
  redis.call('XADD', key, '*', 'subject', subject, 'body', body)
  if redis.call('XLEN', key) <= (wake_ups or 4) then publish(key, '0') end
end

