-- A hot key: every worker comes for the same jobs at the same moment.
-- Lease the jobs that are due. Returns them, and when the next one is due.
local queue, now, lease, limit = KEYS[1], unpack(ARGV)
local jobs = redis.call('ZRANGE', queue, '-inf', now, 'BYSCORE', 'LIMIT', 0, limit)
for _, job in ipairs(jobs) do redis.call('ZADD', queue, lease, job) end
return { jobs, redis.call('ZRANGE', queue, 0, 0, 'WITHSCORES')[2] or false }
