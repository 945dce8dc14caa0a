-- Put a member that was set aside back into the schedules that follow in KEYS, due at once.
local aside = unpack(KEYS)
local id, member = unpack(ARGV)
if redis.call('XDEL', aside, id) == 0 then return end
for i = 2, #KEYS do schedule(KEYS[i], member, '0') end
