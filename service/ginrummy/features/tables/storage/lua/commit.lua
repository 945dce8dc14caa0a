-- Write one change to a game, whole or not at all.
-- Returns 1, or 0 if the game has moved on, or -1 if a new game's id has been used before.
-- Lua has no rollback, so every check comes before the first write, and that write is one which
-- a full or read-only Redis refuses.
local game, log, receipts = unpack(KEYS)
local id, expected, revision, snapshot, expires_at, receipt_name, receipt = unpack(ARGV)

local current = redis.call('HGET', game, 'revision') or ''
if current ~= expected then return current == revision and 1 or 0 end
if expected == '' and ARGV[8] == 'opened' and redis.call('ZSCORE', KEYS[4], id) then return -1 end
if receipt_name ~= '' and redis.call('HSETNX', receipts, receipt_name, receipt) == 0 then return 0 end
redis.call('HSET', game, 'revision', revision, 'snapshot', snapshot)

-- The other arguments are pairs: what to write, and its value. Some use the next of the KEYS.
local key, is_watched = 3, false
for i = 8, #ARGV, 2 do
  local what, value = ARGV[i], ARGV[i + 1]
  if what == 'fact' then
    redis.call('RPUSH', log, value)
  elseif what == 'schedule' then
    key = key + 1
    schedule(KEYS[key], id, value)
  elseif what == 'append' then
    key = key + 1
    append(KEYS[key], id, value)
  elseif what == 'watched_after' then
    key = key + 1
    is_watched = redis.call('ZCOUNT', KEYS[key], value, '+inf') > 0
  elseif what == 'remind' then
    -- Each is due later than all before it, so only the first needs a wake-up.
    key = key + 1
    if is_watched and redis.call('EXISTS', KEYS[key]) == 1 then
      redis.call('ZADD', KEYS[key], value, id)
    else
      schedule(KEYS[key], id, is_watched and value or '')
    end
  elseif what == 'news' then
    key = key + 1
    append(KEYS[key], id, is_watched and '{"watching":true,' .. string.sub(value, 2) or value, 1)
  elseif what == 'opened' then
    -- Remembered for longer than a request can be repeated.
    key = key + 1
    redis.call('ZADD', KEYS[key], value, id)
    redis.call('ZREMRANGEBYSCORE', KEYS[key], '-inf', value - 900000)
    redis.call('PEXPIRE', KEYS[key], 900000)
  else
    redis.call('HSET', game, what, value)
  end
end

for i = 1, 3 do
  if expires_at == '' then redis.call('PERSIST', KEYS[i]) else redis.call('PEXPIREAT', KEYS[i], expires_at) end
end
publish(SHARDED and game or 'gin:' .. id, revision)
return 1
