-- Check that some reads still give what they gave, and then make some writes.
-- ARGV has the number of checks, and then commands. Each is its number of words, and the words.
-- A check is followed by its expected reply.
-- Returns the replies to the writes, or the number of the first check that failed.
local ARGV, call, unpack = ARGV, redis.call, unpack
--include jobs

-- As `_spelled` in transaction.py.
local function spelled(reply)
  if type(reply) ~= 'table' then return reply and '=' .. reply or '-' end
  for i, each in ipairs(reply) do
    each = spelled(each)
    reply[i] = #each .. each
  end
  return '[' .. table.concat(reply)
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
