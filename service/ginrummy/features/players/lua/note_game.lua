-- Bring a game's entry in a player's lists up to date, with its notices and statistics.
-- An entry for a version that is already here changes nothing. Returns 0 if the player is gone,
-- 2 if staff have ever banned or renamed them, and otherwise 1.
local player, games, all, waiting, playing, finished, open, offering, invited, undealt, opponents, inbox, from_strangers = unpack(KEYS)
local id, version, status, position, summary, extras = unpack(ARGV)
if redis.call('HEXISTS', player, 'name') == 0 then return 0 end
local answer = 1 + math.max(redis.call('HEXISTS', player, 'banned_until'), redis.call('HEXISTS', player, 'name_locked_until'))
local lists = { waiting = waiting, playing = playing, finished = finished }
local old_version, old_status, old_position = string.match(redis.call('HGET', games, id) or '', '^(%d+) (%a+) (%S+)')
if old_status == 'finished' or (old_version and tonumber(old_version) >= tonumber(version)) then return answer end
local note = cjson.decode(extras)

redis.call('HSET', games, id, table.concat({ version, status, position, summary }, ' '))
if lists[old_status] then
  redis.call('ZREM', all, old_position)
  redis.call('ZREM', lists[old_status], old_position)
end
if lists[status] then
  redis.call('ZADD', all, 0, position)
  redis.call('ZADD', lists[status], 0, position)
end
for name, key in pairs({ open = open, offering = offering, invited = invited }) do
  if note.counts_in and string.find(note.counts_in, name) then
    redis.call('ZADD', key, note.expires_at or '+inf', id)
  elseif name == 'open' or old_status == 'waiting' then
    redis.call('ZREM', key, id)
  end
end
if note.leaves_at then
  redis.call('ZADD', undealt, note.leaves_at, id)
elseif old_status == 'left' then
  redis.call('ZREM', undealt, id)
end
if status == 'playing' and old_status ~= status and note.opponents then
  for _, other in ipairs(note.opponents) do redis.call('ZADD', opponents, string.sub(position, 1, 13), other) end
  redis.call('ZREMRANGEBYRANK', opponents, 0, -201)
end

local is_strangers = note.challenger and not redis.call('ZSCORE', opponents, note.challenger)
for _, notice in ipairs(note.notices or {}) do
  notify(player, inbox, from_strangers, notice, is_strangers, note.followed_apps)
end

for name, count in pairs(note.statistics or {}) do redis.call('HINCRBY', player, name, count) end
if note.has_played then
  for _, key in ipairs(KEYS) do redis.call('PERSIST', key) end  -- so a guest now stays
elseif old_status ~= status or note.notices then
  share_expiry(player)
end
return answer
