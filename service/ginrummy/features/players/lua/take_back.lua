-- Take a game out of a player's statistics, once. More arguments are names and counts.
local player, games = unpack(KEYS)
local game = unpack(ARGV)
if redis.call('HEXISTS', player, 'name') == 0 or redis.call('HSETNX', games, 'void:' .. game, '') == 0 then return end
for i = 2, #ARGV, 2 do
  redis.call('HSET', player, ARGV[i], math.max((redis.call('HGET', player, ARGV[i]) or 0) - ARGV[i + 1], 0))
end
