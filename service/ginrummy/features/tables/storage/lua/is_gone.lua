-- Returns 0 if a game is in Redis, 1 if it is not, and 2 if it was deleted from the archive.
local game, deleted_games = unpack(KEYS)
if redis.call('EXISTS', game) == 1 then return 0 end
return 1 + redis.call('SISMEMBER', deleted_games, ARGV[1])
