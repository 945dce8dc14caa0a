-- Take entries for one consumer group: first those that a dead or failed worker left, then new
-- ones. Returns rows of id, tries so far, subject and body.
local stream, group, lease_ms, count = KEYS[1], ARGV[1], ARGV[2], tonumber(ARGV[3])
if redis.call('EXISTS', stream) == 0 then return {} end
redis.pcall('XGROUP', 'CREATE', stream, group, '0')

local rows = {}
for _, entry in ipairs(redis.call('XAUTOCLAIM', stream, group, 'any', lease_ms, '0', 'COUNT', count)[2]) do
  local tries = redis.call('XPENDING', stream, group, entry[1], entry[1], 1)[1][4]
  rows[#rows + 1] = { entry[1], tries - 1, entry[2][2], entry[2][4] }
end
if #rows < count then
  local new = redis.call('XREADGROUP', 'GROUP', group, 'any', 'COUNT', count - #rows, 'STREAMS', stream, '>')
  for _, entry in ipairs(new and new[1][2] or {}) do
    rows[#rows + 1] = { entry[1], 0, entry[2][2], entry[2][4] }
  end
end
return rows
