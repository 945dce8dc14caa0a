-- Use up a recovery code for a new token. A repeat with the same token is answered alike.
local player, tokens, issued = unpack(KEYS)
local code, token, now, most_tokens = unpack(ARGV)
if redis.call('HGET', player, 'recovery') ~= code and not redis.call('ZSCORE', tokens, token) then return 0 end
redis.call('ZADD', tokens, now, token)
redis.call('ZREMRANGEBYRANK', tokens, 0, -most_tokens - 1)
local issued_at = redis.call('HGET', player, 'recovery_issued_at')
if issued_at and issued_at ~= '0' then note_issued(tokens, issued, token, issued_at) end
if redis.call('HGET', player, 'recovery') == code then redis.call('HDEL', player, 'recovery') end
local left = redis.call('PTTL', player)
for _, key in ipairs(left > 0 and { tokens, issued } or {}) do redis.call('PEXPIRE', key, left) end
return 1
