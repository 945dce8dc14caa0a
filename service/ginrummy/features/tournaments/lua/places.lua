-- An entrant's score in `standings` gives their place. One who is barred has no place, and their
-- score waits in `barred`, in case the bar is lifted.
local NO_PLACE = -2 ^ 50

local function no_place(number)
  return string.format('%.0f', NO_PLACE - number)  -- below every result, in order of entry
end

local function set_score(standings, barred, number, score)
  if redis.call('HEXISTS', barred, number) == 1 then return redis.call('HSET', barred, number, score) end
  redis.call('ZADD', standings, score, number)
end

local function bar(standings, barred, number)
  redis.call('HSETNX', barred, number, redis.call('ZSCORE', standings, number))
  redis.call('ZADD', standings, no_place(number), number)
  local kept_ms = redis.call('PTTL', standings)
  if kept_ms > 0 then redis.call('PEXPIRE', barred, string.format('%.0f', kept_ms)) end
end
