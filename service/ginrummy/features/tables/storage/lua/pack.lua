-- Replace a finished game's log and receipts by their archive.
local game = KEYS[1]
local expected, revision, snapshot, archive, hands = ARGV[1], ARGV[2], ARGV[3], ARGV[4], ARGV[5]
if redis.call('HGET', game, 'revision') ~= expected then return 0 end
redis.call('DEL', KEYS[2], KEYS[3])
for number = 1, hands do redis.call('HDEL', game, 'hand:' .. number) end
redis.call('HSET', game, 'revision', revision, 'snapshot', snapshot, 'archive', archive)
return 1
