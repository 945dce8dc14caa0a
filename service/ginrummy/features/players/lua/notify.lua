-- Number a notice and put it in an inbox. Strangers' notices have their own 200 places, so they
-- cannot push the others out. If the player's app is among `followed_apps`, the notice also goes on
-- the shard's stream, which is the last of the KEYS, for webhooks and pushes.
local function notify(player, inbox, from_strangers, notice, is_strangers, followed_apps)
  local number = redis.call('HINCRBY', player, 'last_notice', 1)
  redis.call('ZADD', inbox, number, number .. ' ' .. notice)
  if is_strangers then redis.call('ZADD', from_strangers, number, number) end
  local strangers = redis.call('ZCARD', from_strangers)
  if strangers > 200 then
    local oldest = redis.call('ZRANGE', from_strangers, 0, 0)[1]
    redis.call('ZREM', from_strangers, oldest)
    redis.call('ZREMRANGEBYSCORE', inbox, oldest, oldest)
  elseif redis.call('ZCARD', inbox) - strangers > 200 then
    for _, row in ipairs(redis.call('ZRANGE', inbox, 0, strangers)) do
      if not redis.call('ZSCORE', from_strangers, string.match(row, '%d+')) then
        redis.call('ZREM', inbox, row)
        break
      end
    end
  end
  publish(player .. ':inbox', '')
  if followed_apps and string.find(followed_apps, ' ' .. redis.call('HGET', player, 'app') .. ' ', 1, true) then
    append(KEYS[#KEYS], string.sub(player, -20), number .. ' ' .. notice)
  end
end

-- A guest's keys expire with the guest. The last of the KEYS is not the player's.
local function share_expiry(player)
  local left = redis.call('PTTL', player)
  for i = 2, left > 0 and #KEYS - 1 or 0 do redis.call('PEXPIRE', KEYS[i], left) end
end
