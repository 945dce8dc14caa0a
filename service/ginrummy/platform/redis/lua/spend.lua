-- A hot key: all the requests of one address, on every worker, count here.
-- Add to what an address has stored. `wanted` counts only if the total stays within `share`.
-- Returns the total with `wanted`.
local account = unpack(KEYS)
local spent, wanted, share, now, half_life_ms = unpack(ARGV)
local bytes, at = unpack(redis.call('HMGET', account, 'bytes', 'at'))
bytes = math.max((bytes or 0) * 0.5 ^ (math.max(now - (at or now), 0) / half_life_ms) + spent, 0)
local total = bytes + wanted
redis.call('HSET', account, 'bytes', total <= tonumber(share) and total or bytes, 'at', now)
redis.call('PEXPIRE', account, 4 * half_life_ms)
return math.ceil(total)
