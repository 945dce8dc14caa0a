-- Record what became of entries, then drop those that every group has finished with.
-- Returns how many entries are left.
local stream, aside = KEYS[1], KEYS[2]
local groups = cjson.decode(ARGV[1])
if redis.call('EXISTS', stream) == 0 then return 0 end

for i = 2, #ARGV, 3 do
  local group, id, outcome = ARGV[i], ARGV[i + 1], ARGV[i + 2]
  if outcome == 'later' then
    -- Redis was at fault, so this try does not count.
    redis.pcall('XCLAIM', stream, group, 'any', 0, id, 'RETRYCOUNT', 0, 'JUSTID')
  elseif redis.call('XACK', stream, group, id) == 1 and outcome == 'aside' then
    local fields = redis.call('XRANGE', stream, id, id)[1][2]
    redis.call('XADD', aside, 'MAXLEN', 1000, '*', 'stream', stream, 'group', group, unpack(fields))
  end
end

local function parts(id)
  local ms, sequence = string.match(id, '(%d+)-(%d+)')
  return { tonumber(ms), tonumber(sequence) }
end

local keep, seen = nil, {}
for _, info in ipairs(redis.call('XINFO', 'GROUPS', stream)) do
  local name, pending, first = info[2], info[6], parts(info[8])
  first[2] = first[2] + 1
  if pending > 0 then first = parts(redis.call('XPENDING', stream, name)[2]) end
  if not keep or first[1] < keep[1] or (first[1] == keep[1] and first[2] < keep[2]) then keep = first end
  seen[name] = true
end
for _, name in ipairs(groups) do
  if not seen[name] then return redis.call('XLEN', stream) end
end
redis.call('XTRIM', stream, 'MINID', string.format('%.0f-%.0f', keep[1], keep[2]))
local left = redis.call('XLEN', stream)
if left == 0 then redis.call('DEL', stream) end
return left
