-- Bring a game's entry in a player's lists up to date, with its notices and statistics.
-- An entry for a version that is already here changes nothing. Returns 0 if the player is gone.
local player, _, games, all, waiting, playing, finished, open, offering, invited, inbox = unpack(KEYS)
local id, version, status, position, summary = ARGV[1], ARGV[2], ARGV[3], ARGV[4], ARGV[5]
local counts_until, counts_in, statistics = ARGV[6], ARGV[7], ARGV[8]
if redis.call('HEXISTS', player, 'name') == 0 then return 0 end

local lists = { waiting = waiting, playing = playing, finished = finished }
local old_version, old_status, old_position = string.match(redis.call('HGET', games, id) or '', '^(%d+) (%a+) (%S+)')
if old_version and tonumber(old_version) >= tonumber(version) then return 1 end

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
  if string.find(counts_in, name) then
    redis.call('ZADD', key, counts_until, id)
  elseif name == 'open' or old_status == 'waiting' then
    redis.call('ZREM', key, id)
  end
end

for i = 9, #ARGV do
  local number = redis.call('HINCRBY', player, 'last_notice', 1)
  redis.call('ZADD', inbox, number, number .. ' ' .. ARGV[i])
end
if #ARGV >= 9 then
  redis.call('ZREMRANGEBYRANK', inbox, 0, -201)
  publish(inbox, '')
end

if statistics ~= '' then
  for name, count in pairs(cjson.decode(statistics)) do redis.call('HINCRBY', player, name, count) end
  for _, key in ipairs(KEYS) do redis.call('PERSIST', key) end  -- a guest who has played stays
elseif old_status ~= status or #ARGV >= 9 then
  local left = redis.call('PTTL', player)
  if left > 0 then
    for i = 3, #KEYS do redis.call('PEXPIRE', KEYS[i], left) end
  end
end
return 1
