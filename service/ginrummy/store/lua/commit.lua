-- Write one change to a game, whole or not at all.
-- Returns nil if the game has moved on, or else how many notices a full outbox dropped.
-- Lua has no rollback, so every check comes before the first write. That write is an HSET,
-- which a full or read-only Redis refuses.
local game, log, receipts, timers, outbox, bots = unpack(KEYS)
local id, expected, revision, snapshot, expires_at = ARGV[1], ARGV[2], ARGV[3], ARGV[4], ARGV[5]
local receipt_name, receipt = ARGV[6], ARGV[7]

local current = redis.call('HGET', game, 'revision') or ''
if current == revision then return 0 end
if current ~= expected then return false end
if receipt_name ~= '' and redis.call('HEXISTS', receipts, receipt_name) == 1 then return false end

redis.call('HSET', game, 'revision', revision, 'snapshot', snapshot)
if receipt_name ~= '' then redis.call('HSET', receipts, receipt_name, receipt) end

-- The other arguments are pairs: what to write, and its value.
local OUTBOX_LIMIT = 2000
local dropped = 0
for i = 8, #ARGV, 2 do
  local what, value = ARGV[i], ARGV[i + 1]
  if what == 'fact' then
    redis.call('RPUSH', log, value)
  elseif what == 'timers' or what == 'bots' then
    local set = what == 'timers' and timers or bots
    if value == '' then redis.call('ZREM', set, id) else redis.call('ZADD', set, value, id) end
  elseif what == 'notice' then
    -- The highest score is the longest back-off, so the oldest notice makes room.
    if redis.call('ZCARD', outbox) >= OUTBOX_LIMIT then
      redis.call('ZPOPMAX', outbox)
      dropped = dropped + 1
    end
    redis.call('ZADD', outbox, string.match(value, '^%d+'), value)
  else
    redis.call('HSET', game, what, value)
  end
end

for i = 1, 3 do
  if expires_at == '' then redis.call('PERSIST', KEYS[i]) else redis.call('PEXPIREAT', KEYS[i], expires_at) end
end
redis.call('PUBLISH', 'gin:' .. id, '')
return dropped
