-- The log's rows for some hands' results. Returns nil if they are no longer there.
local game, log = KEYS[1], KEYS[2]
local rows = {}
for number = ARGV[1], ARGV[2] do
  local event_id = redis.call('HGET', game, 'hand:' .. number)
  if not event_id then return false end
  rows[#rows + 1] = redis.call('LINDEX', log, event_id - 1)
end
return rows
