-- Returns the kinds of command that this Redis user lacks, and the eviction policy if it may ask.
local key, forbidden = KEYS[1], {}
for _, command in ipairs({
  { 'SET', key, 1 }, { 'HSET', key, 1, 1 }, { 'RPUSH', key, 1 }, { 'ZADD', key, 1, 1 },
  { 'XADD', key, '*', 1, 1 }, { 'XINFO', 'GROUPS', key }, { 'DEL', key }, { 'PEXPIREAT', key, 1 },
}) do
  if not redis.acl_check_cmd(unpack(command)) then forbidden[#forbidden + 1] = command[1] end
end
-- INFO works on services that forbid CONFIG.
local memory = redis.pcall('INFO', 'memory')
return { forbidden, type(memory) == 'string' and (string.match(memory, 'maxmemory_policy:(%S+)') or 'noeviction') }
