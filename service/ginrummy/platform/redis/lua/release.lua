local member, leased_until, at = unpack(ARGV)
if tonumber(redis.call('ZSCORE', KEYS[1], member)) == tonumber(leased_until) then schedule(KEYS[1], member, at) end
