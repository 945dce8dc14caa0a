-- Take an identity from a player, and mark it until its link has gone too.
-- Returns its subject, '' if there is nothing to do, or nil if it is the last.
local player = unpack(KEYS)
local provider, field = unpack(ARGV)
local subject, removed = unpack(redis.call('HMGET', player, field, 'removed:' .. provider))
if not subject then return removed or '' end
local flat, count = redis.call('HGETALL', player), 0
for i = 1, #flat, 2 do
  if flat[i] == 'external_id' or string.find(flat[i], '^identity:') then count = count + 1 end
end
if count == 1 then return false end
redis.call('HSET', player, 'removed:' .. provider, subject)
redis.call('HDEL', player, field, 'anonymous:' .. provider)
return subject
