-- Read a game's review, and ask for it if nobody has lately. It is kept in the game's own hash,
-- so it expires and is deleted with the game. Returns moves done, moves in all, and the parts.
local game, jobs = KEYS[1], KEYS[2]
local id, now, patience_ms = ARGV[1], ARGV[2], tonumber(ARGV[3])
if redis.call('EXISTS', game) == 0 then return false end
local done, total, count, asked_at = unpack(redis.call('HMGET', game, 'review:done', 'review:total', 'review:parts', 'review:at'))
if not (done and tonumber(done) >= tonumber(total)) then
  if not asked_at or now - asked_at > patience_ms then
    redis.call('HSET', game, 'review:at', now)
    append(jobs, id, done or 0)
  end
  return { done or 0, total or 1, {} }
end
local parts = {}
for number = 1, tonumber(count) do parts[number] = redis.call('HGET', game, 'review:' .. number) end
return { done, total, parts }
