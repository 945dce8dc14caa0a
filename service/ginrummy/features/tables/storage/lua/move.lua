-- The hottest path: a move that adds one fact. Any keys after the game's three are queues for it.
-- It checks, writes and answers as the transaction in commit.py would, with half the arguments.
local call, game, log, receipts = redis.call, unpack(KEYS)
local expected, revision, snapshot, row, receipt_name, receipt, expires_at, channel = unpack(ARGV)
if call('HGET', game, 'revision') ~= expected then return 1 end
if receipt ~= '' and call('HSETNX', receipts, receipt_name, receipt) == 0 then return 2 end
call('HSET', game, 'revision', revision, 'snapshot', snapshot)
call('RPUSH', log, row)
for i = 1, expires_at ~= '0' and 3 or 0 do call('PEXPIREAT', KEYS[i], expires_at) end
redis.pcall(SHARDED and 'SPUBLISH' or 'PUBLISH', channel, revision)
if KEYS[4] then
  --include jobs
  for i = 4, #KEYS do move_job('ENQUEUE', KEYS[i], ARGV[2 * i + 1], ARGV[2 * i + 2]) end
end
return {}
