-- Give a player a token, an identity or both, making the player first if there is a name.
-- Returns 0 if this id cannot be used: it has gone, or has another identity at that provider.
local player, tokens, issued = unpack(KEYS)
local app, name, provider, field, subject, is_anonymous, token, now, guest_ms, most_tokens, is_for_key, is_automated = unpack(ARGV)
local made, erased, linked, removed = unpack(redis.call('HMGET', player, 'created_at', 'erased', field, 'removed:' .. provider))
if erased or (not made and name == '') or (linked and linked ~= subject) or removed == subject then return 0 end
if made and subject == '' then  -- a repeat, which must not undo a sign-out
  return redis.call('HSET', player, 'created_at', made) + 1  -- a write, so that a WAIT covers the first try
end

if not made then redis.call('HSET', player, 'app', app, 'name', name, 'created_at', now) end
if not made and is_automated ~= '' then redis.call('HSET', player, 'automated', 1) end
if token ~= '' then
  redis.call('ZADD', tokens, now, token)
  redis.call('ZREMRANGEBYRANK', tokens, 0, -most_tokens - 1)
  if is_for_key ~= '' then note_issued(tokens, issued, token, now) end
end
if subject ~= '' then redis.call('HSET', player, field, subject) end
if is_anonymous ~= '' then
  redis.call('HSET', player, 'anonymous:' .. provider, 1)
else
  redis.call('HDEL', player, 'anonymous:' .. provider)
end
local stays = (subject ~= '' and is_anonymous == '') or (made and redis.call('PTTL', player) < 0)
for _, key in ipairs(KEYS) do
  if stays then redis.call('PERSIST', key) else redis.call('PEXPIRE', key, guest_ms) end
end
return 1
