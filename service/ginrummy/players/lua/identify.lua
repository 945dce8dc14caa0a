-- The app and external id of a token's player, or nil. Once a day this also notes the token's
-- use, so that the longest unused token is the one to go, and renews a guest's expiry.
local player, tokens = KEYS[1], KEYS[2]
local token, now, guest_ms = ARGV[1], ARGV[2], ARGV[3]
local used_at = redis.call('ZSCORE', tokens, token)
if not used_at then return false end
if now - used_at > 86400000 and type(redis.pcall('ZADD', tokens, now, token)) == 'number' then
  for _, key in ipairs(KEYS) do redis.call('PEXPIRE', key, guest_ms, 'XX') end
end
return redis.call('HMGET', player, 'app', 'external_id')
