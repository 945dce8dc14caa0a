-- The hottest path: a move that adds one fact, and from which no job follows.
-- It checks, writes and answers as the transaction in commit.py would, with half the arguments.
local game, log, receipts = unpack(KEYS)
local expected, revision, snapshot, row, receipt_name, receipt, expires_at, channel = unpack(ARGV)
if redis.call('HGET', game, 'revision') ~= expected then return 1 end
if receipt ~= '' and redis.call('HSETNX', receipts, receipt_name, receipt) == 0 then return 2 end
redis.call('HSET', game, 'revision', revision, 'snapshot', snapshot)
redis.call('RPUSH', log, row)
for i = 1, expires_at ~= '0' and 3 or 0 do redis.call('PEXPIREAT', KEYS[i], expires_at) end
redis.pcall(SHARDED and 'SPUBLISH' or 'PUBLISH', channel, revision)
return {}
