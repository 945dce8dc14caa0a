-- Store the next part of a review, unless another worker has, and ask for the one after it.
local game, jobs = unpack(KEYS)
local id, first, done, total, part, now, channel = unpack(ARGV)
if redis.call('EXISTS', game) == 0 then return end
local stored = redis.call('HGET', game, 'review:done')
if (stored or '0') ~= first or (stored and stored == total) then return end
local number = redis.call('HINCRBY', game, 'review:parts', 1)
redis.call('HSET', game, 'review:' .. number, part, 'review:done', done, 'review:total', total, 'review:at', now)
if done == total then publish(channel, '') else append(jobs, id, done) end
