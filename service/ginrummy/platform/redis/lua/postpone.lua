-- Set when a member of a schedule falls due. `unless` says which present time stands instead.
local member, at, unless = unpack(ARGV)
local current = unless and redis.call('ZSCORE', KEYS[1], member)
if not current or (unless == 'sooner' and tonumber(current) > tonumber(at)) then schedule(KEYS[1], member, at) end
