-- Put an archived game back for a while, so that it can change. More arguments are its fields.
local game, deleted, archiving = unpack(KEYS)
local id, due_at = unpack(ARGV)
if redis.call('EXISTS', game, deleted) > 0 then return end
redis.call('HSET', game, unpack(ARGV, 3))
schedule(archiving, id, due_at)
