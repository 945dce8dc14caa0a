-- Note that the app's key was given a token, so that it can be revoked after a leak.
local function note_issued(tokens, issued, token, at)
  redis.call('ZADD', issued, 'NX', at, token)
  for _, each in ipairs(redis.call('ZRANGE', issued, 0, -1)) do
    if not redis.call('ZSCORE', tokens, each) then redis.call('ZREM', issued, each) end
  end
end
