-- Remove all that says who a player was. What is left lets the erasure find their games, and the
-- identities and codes that point to them.
local player, tokens, inbox, other_inbox, erasures = unpack(KEYS)
local id, due_at = unpack(ARGV)
local app, erased = unpack(redis.call('HMGET', player, 'app', 'erased'))
if not app then return end
if erased then return redis.call('HSET', player, 'erased', 1) end  -- a write, so that a WAIT covers the first try
local flat, pointers = redis.call('HGETALL', player), {}
for i = 1, #flat, 2 do
  local field = flat[i]
  if field == 'external_id' or field == 'friend_code' or field == 'recovery' or string.find(field, ':') then
    pointers[field] = flat[i + 1]
  end
end
redis.call('DEL', player, tokens, inbox, other_inbox)
redis.call('HSET', player, 'app', app, 'erased', 1, 'pointers', cjson.encode(pointers))
for _, key in ipairs(KEYS) do redis.call('PERSIST', key) end
schedule(erasures, id, due_at)
