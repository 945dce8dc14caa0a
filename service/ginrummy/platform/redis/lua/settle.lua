-- Acknowledge the entries in `done`, which has ids for each of our groups. Then drop those that
-- every group has finished with.
-- Returns whether our groups have work left, the places of other groups that hold entries, and
-- when the next failure is due.
local stream, failing = unpack(KEYS)
local done, abandoned = unpack(ARGV)
local next_due = redis.call('ZRANGE', failing, 0, 0, 'WITHSCORES')[2] or false
if redis.call('EXISTS', stream) == 0 then return { 0, '', next_due } end
local is_ours, unseen = {}, 0
for group, ids in pairs(cjson.decode(done)) do
  is_ours[group], unseen = true, unseen + 1
  if #ids > 0 then redis.call('XACK', stream, group, unpack(ids)) end
end

local function parts(id)
  local ms, sequence = string.match(id, '(%d+)-(%d+)')
  return { tonumber(ms), tonumber(sequence) }
end
local keep, has_work, others = nil, 0, ''
for _, info in ipairs(redis.call('XINFO', 'GROUPS', stream)) do
  local name, pending, delivered = info[2], info[6], info[8]
  local place = ' ' .. name .. '@' .. delivered .. ';'
  if not is_ours[name] and string.find(abandoned, place, 1, true) then
    redis.call('XGROUP', 'DESTROY', stream, name)
  else
    local first = parts(pending > 0 and redis.call('XPENDING', stream, name)[2] or delivered)
    if pending == 0 then first[2] = first[2] + 1 end
    if not keep or first[1] < keep[1] or (first[1] == keep[1] and first[2] < keep[2]) then keep = first end
    local is_behind = pending > 0 or #redis.call('XRANGE', stream, '(' .. delivered, '+', 'COUNT', 1) > 0
    if is_ours[name] then unseen = unseen - 1 end
    if is_behind and is_ours[name] then has_work = 1 elseif is_behind then others = others .. place end
  end
end
if unseen > 0 then return { 1, others, next_due } end
redis.call('XTRIM', stream, 'MINID', string.format('%.0f-%.0f', keep[1], keep[2]))
if redis.call('XLEN', stream) == 0 then redis.call('DEL', stream) end
return { has_work, others, next_due }
