-- Check that some reads still give what they gave, and then make some writes.
-- ARGV has the number of checks, and then commands. Each is its number of words, and the words.
-- A check is followed by its expected reply.
-- Returns the replies to the writes, or the number of the first check that failed.
local at = 2
local function next_command()
  local first = at + 1
  at = first + ARGV[at]
  return unpack(ARGV, first, at - 1)
end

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

-- Workers remember each queue's earliest time, so only a new earliest time is announced.
local function set_due(queue, job, due_at)
  redis.call('ZADD', queue, due_at, job)
  if redis.call('ZRANK', queue, job) == 0 then publish(queue, due_at) end
end

-- Three commands are about a job. A score with a fraction is a lease, and that says whose it is.
local JOB_COMMANDS = { ENQUEUE = true, RELEASE = true, RENEW = true }

local function run(name, ...)
  if name == 'PUBLISH' then return publish(...) end
  if not JOB_COMMANDS[name] then return redis.call(name, ...) end
  local queue, job, due_at, lease = ...
  local score = tonumber(redis.call('ZSCORE', queue, job))
  local is_leased = score and score % 1 ~= 0
  if is_leased and lease and score % 1 ~= lease % 1 then return end
  if name == 'RENEW' then return is_leased and redis.call('ZADD', queue, due_at, job) end
  if due_at == '' then return is_leased and redis.call('ZREM', queue, job) end
  if not score or is_leased or score > tonumber(due_at) then set_due(queue, job, due_at) end
end

-- Lua has no rollback, so every check comes before the first write.
for check = 1, ARGV[1] do
  if spelled(redis.call(next_command())) ~= ARGV[at] then return check end
  at = at + 1
end
local replies = {}
while at <= #ARGV do replies[#replies + 1] = run(next_command()) or false end
return replies
