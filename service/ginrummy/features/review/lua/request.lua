-- Read a game's review. It is kept in the game's own hash, so it expires and is deleted with the
-- game. With `start`, ask for it if nobody has lately.
-- Returns moves done, moves in all, and without `start` the parts.
local game, jobs = unpack(KEYS)
local id, now, patience_ms, start = unpack(ARGV)
if redis.call('EXISTS', game) == 0 then return false end
local done, total, count, asked_at = unpack(redis.call('HMGET', game, 'review:done', 'review:total', 'review:parts', 'review:at'))
local is_whole, parts = done and tonumber(done) >= tonumber(total), {}
if not is_whole and start ~= '' and (not asked_at or now - asked_at > tonumber(patience_ms)) then
  redis.call('HSET', game, 'review:at', now)
  append(jobs, id, done or 0)
end
for number = 1, is_whole and start == '' and tonumber(count) or 0 do
  parts[number] = redis.call('HGET', game, 'review:' .. number)
end
return { done or 0, total or 1, parts }
