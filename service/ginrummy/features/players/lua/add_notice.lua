-- Give a player a notice, unless they have the very same one.
local player, inbox, from_strangers = unpack(KEYS)
local notice, is_strangers, followed_apps = unpack(ARGV)
if redis.call('HEXISTS', player, 'name') == 0 then return end
for _, row in ipairs(redis.call('ZRANGE', inbox, 0, -1)) do
  if string.match(row, ' (.*)') == notice then return end
end
notify(player, inbox, from_strangers, notice, is_strangers ~= '', followed_apps)
share_expiry(player)
