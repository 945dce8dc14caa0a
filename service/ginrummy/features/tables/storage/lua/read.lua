-- A hot path: every view reads this, and so does every move that meets a cold cache.
-- One consistent reading of a game: its snapshot unless the caller has it, a receipt, some log.
local game, log, receipts = KEYS[1], KEYS[2], KEYS[3]
local known, receipt_name, first, last = ARGV[1], ARGV[2], ARGV[3], ARGV[4]

local revision = redis.call('HGET', game, 'revision')
if not revision then return false end
local wants_history = receipt_name ~= '' or first ~= ''
return {
  revision ~= known and redis.call('HMGET', game, 'snapshot', 'deals'),
  receipt_name ~= '' and redis.call('HGET', receipts, receipt_name),
  first ~= '' and redis.call('LRANGE', log, first, last),
  wants_history and string.sub(revision, -1) == 'z' and redis.call('HGET', game, 'packed_log'),
}
