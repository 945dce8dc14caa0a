-- Check that some reads still give what they gave, and then make some writes.
-- ARGV has the number of checks, and then commands. Each is its number of words, and the words.
-- A check is followed by its expected reply.
-- Returns the replies to the writes, or the number of the first check that failed.
local ARGV, call, unpack = ARGV, redis.call, unpack

-- As `_spelled` in transaction.py.
local function spelled(reply)
  if type(reply) ~= 'table' then return reply and '=' .. reply or '-' end
  for i, each in ipairs(reply) do
    each = spelled(each)
    reply[i] = #each .. each
  end
  return '[' .. table.concat(reply)
end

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

-- Lua has no rollback, so every check comes before the first write.
local at = 2
for check = 1, ARGV[1] do
  local last = at + ARGV[at]
  if spelled(call(unpack(ARGV, at + 1, last))) ~= ARGV[last + 1] then return check end
  at = last + 2
end
local replies = {}
while ARGV[at] do
  local name, last = ARGV[at + 1], at + ARGV[at]
  if name == 'PUBLISH' then
    publish(ARGV[at + 2], ARGV[last])
  elseif name == 'ENQUEUE' or name == 'RELEASE' or name == 'RENEW' then
    move_job(unpack(ARGV, at + 1, last))
  else
    replies[#replies + 1] = call(unpack(ARGV, at + 1, last))
  end
  at = last + 1
end
return replies
