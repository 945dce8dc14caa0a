-- Take a member out of a schedule, and list it once as set aside. `jobs retry` puts it back there,
-- and into the schedules that follow in KEYS.
local aside, from = unpack(KEYS)
local group, subject, member, cause = unpack(ARGV)
redis.call('ZREM', from, member)
for _, entry in ipairs(redis.call('XRANGE', aside, '-', '+')) do
  if entry[2][4] == group and entry[2][8] == member then return 0 end
end
local schedules = table.concat(KEYS, ' ', 2)
redis.call('XADD', aside, '*', 'schedules', schedules, 'group', group, 'subject', subject, 'body', member, 'cause', cause)
return 1
