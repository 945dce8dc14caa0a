-- Add an entry to the log, unless it repeats an act of the latest request about its subject.
-- So a key that is used again cannot hide a change that undoes a later one.
local log, latest = unpack(KEYS)
local request, act, row, now, kept_ms, repeat_seconds = unpack(ARGV)
if redis.call('HGET', latest, 'request') ~= request then redis.call('DEL', latest) end
local added = redis.call('HSET', latest, 'request', request, act, '')
redis.call('EXPIRE', latest, repeat_seconds)
if added == 0 then return end

local last = redis.call('ZRANGE', log, -1, -1)[1]
local place = math.max(now, last and string.sub(last, 1, 13) + 1 or 0)  -- so that entries keep their order
redis.call('ZADD', log, 0, string.format('%013.0f', place) .. row)
redis.call('ZREMRANGEBYLEX', log, '-', string.format('(%013.0f', now - kept_ms))
