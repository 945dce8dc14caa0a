-- Take entries for each consumer group: first those that a dead or failed worker left, then new
-- ones. Returns rows of group, id, tries so far, subject and body, or nil if there is no stream.
local stream, lease_ms, count = KEYS[1], ARGV[1], tonumber(ARGV[2])
if redis.call('EXISTS', stream) == 0 then return nil end

local rows = {}
for i = 3, #ARGV do
  local group = ARGV[i]
  redis.pcall('XGROUP', 'CREATE', stream, group, '0')
  local left = redis.call('XAUTOCLAIM', stream, group, 'any', lease_ms, '0', 'COUNT', count)[2]
  for _, entry in ipairs(left) do
    local tries = redis.call('XPENDING', stream, group, entry[1], entry[1], 1)[1][4]
    rows[#rows + 1] = { group, entry[1], tries - 1, entry[2][2], entry[2][4] }
  end
  if #left < count then
    local new = redis.call('XREADGROUP', 'GROUP', group, 'any', 'COUNT', count - #left, 'STREAMS', stream, '>')
    for _, entry in ipairs(new and new[1][2] or {}) do
      rows[#rows + 1] = { group, entry[1], 0, entry[2][2], entry[2][4] }
    end
  end
end
return rows
