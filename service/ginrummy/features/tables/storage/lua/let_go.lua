-- Remove a game that the archive has, unless it or its review has changed since it was copied.
local game, log, receipts, archiving, unpacked = unpack(KEYS)
local id, revision, review_at = unpack(ARGV)
local now_revision, now_review_at = unpack(redis.call('HMGET', game, 'revision', 'review:at'))
if string.sub(now_revision or '', 1, 16) ~= revision or (now_review_at or '') ~= review_at then return 0 end
redis.call('DEL', game, log, receipts)
redis.call('ZREM', archiving, id)
redis.call('ZREM', unpacked, id)
return 1
