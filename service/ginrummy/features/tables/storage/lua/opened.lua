-- Note that a seat has opened a game, unless the game has gone.
local game, field = KEYS[1], ARGV[1]
if redis.call('EXISTS', game) == 1 then redis.call('HSETNX', game, field, '') end
