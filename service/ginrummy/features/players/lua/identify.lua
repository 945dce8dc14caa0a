-- A token's player and, if the app's key was given it, when; or nil.
-- Once a day this also notes the token's use, so that the longest unused
-- token is the one to go, and renews a guest's expiry. Twice a minute it notes that they are online.
local player, tokens, issued = KEYS[1], KEYS[2], KEYS[#KEYS]
local token, now, guest_ms = unpack(ARGV)
local used_at = redis.call('ZSCORE', tokens, token)
if not used_at then return false end
if now - used_at > 86400000 and type(redis.pcall('ZADD', tokens, now, token)) == 'number' then
  for _, key in ipairs(KEYS) do redis.call('PEXPIRE', key, guest_ms, 'XX') end
end
local name, seen_at = unpack(redis.call('HMGET', player, 'name', 'seen_at'))
if name and now - (seen_at or 0) > 30000 then redis.pcall('HSET', player, 'seen_at', now) end
return { redis.call('HGETALL', player), redis.call('ZSCORE', issued, token) }
