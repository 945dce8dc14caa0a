-- Note how a game ended, once. In a contest that is its player's line in the standings.
local tournament, outcomes, games, rows, standings, barred, director = unpack(KEYS)
local id, game, outcome, now, soon, number, row, margin = unpack(ARGV)
if redis.call('EXISTS', tournament) == 0 then return end
if redis.call('HSETNX', outcomes, game, outcome) == 0 then
  return redis.call('HINCRBY', tournament, 'changes', 0)  -- a write, so that a WAIT covers the first try
end

local changes = redis.call('HINCRBY', tournament, 'changes', 1)
if number ~= '' and redis.call('HEXISTS', rows, number) == 1 then
  redis.call('HSET', rows, number, row)
  -- Of equal margins, the first to finish is listed first.
  if margin ~= '' then set_score(standings, barred, number, string.format('%.0f', margin * 2 ^ 24 - changes)) end
end
local at = redis.call('HLEN', outcomes) >= redis.call('LLEN', games) and now or soon
local due = redis.call('ZSCORE', director, id)
if not due or tonumber(due) > tonumber(at) then schedule(director, id, at) end
