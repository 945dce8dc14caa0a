-- Take work for each consumer group: what a dead worker left, new entries, and failures that are
-- due again. Returns the entries (group, id, subject, body) and the failures, or nil if there is
-- no work at all.
local stream, failing = unpack(KEYS)
local now, lease_ms, count = unpack(ARGV)
if redis.call('EXISTS', stream, failing) == 0 then return nil end
local rows = {}
for i = 4, redis.call('EXISTS', stream) == 1 and #ARGV or 0 do
  local group = ARGV[i]
  redis.pcall('XGROUP', 'CREATE', stream, group, '0')
  local entries = redis.call('XAUTOCLAIM', stream, group, 'any', lease_ms, '0', 'COUNT', count)[2]
  if #entries < tonumber(count) then
    local new = redis.call('XREADGROUP', 'GROUP', group, 'any', 'COUNT', count - #entries, 'STREAMS', stream, '>')
    for _, entry in ipairs(new and new[1][2] or {}) do entries[#entries + 1] = entry end
  end
  for _, entry in ipairs(entries) do rows[#rows + 1] = { group, entry[1], entry[2][2], entry[2][4] } end
end
local due = redis.call('ZRANGE', failing, '-inf', now, 'BYSCORE', 'LIMIT', 0, count)
for _, member in ipairs(due) do redis.call('ZADD', failing, now + lease_ms, member) end
return { rows, due }
