-- No script by itself: scripts.py puts it where one says to include it.

-- A wake-up is only a hint, so a Redis user without channels must not fail the write before it.
local function publish(channel, message)
  redis.pcall(SHARDED and 'SPUBLISH' or 'PUBLISH', channel, message)
end

-- These are about a job. A score with a fraction is a lease, and the fraction says whose it is.
local function move_job(name, queue, job, due_at, lease)
  local score = tonumber(call('ZSCORE', queue, job))
  local is_leased = score and score % 1 ~= 0
  if is_leased and lease and score % 1 ~= lease % 1 then return end
  if name == 'RENEW' then return is_leased and call('ZADD', queue, due_at, job) end
  if due_at == '' then return is_leased and call('ZREM', queue, job) end
  if score and not is_leased and score <= tonumber(due_at) then return end
  call('ZADD', queue, due_at, job)
  -- Workers remember each queue's earliest time, so only a new earliest time is announced.
  if call('ZRANK', queue, job) == 0 then publish(queue, due_at) end
end
