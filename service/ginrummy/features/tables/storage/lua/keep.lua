-- Take away an unchanged game's expiry, and see that it has the timer that will end or move it.
local game, log, receipts, timers = unpack(KEYS)
local id, expected, due_at = unpack(ARGV)
if redis.call('HGET', game, 'revision') ~= expected then return 0 end
if not redis.call('ZSCORE', timers, id) then schedule(timers, id, due_at) end
for _, key in ipairs({ game, log, receipts }) do redis.call('PERSIST', key) end
return 1
