-- The snapshot and the log's hand results, read together so that they agree.
local game, log = KEYS[1], KEYS[2]
local stored = redis.call('HMGET', game, 'snapshot', 'deals')
if not stored[1] then return false end

local rows = {}
while true do
  local event_id = redis.call('HGET', game, 'hand:' .. (#rows + 1))
  if not event_id then return { stored, rows } end
  rows[#rows + 1] = redis.call('LINDEX', log, event_id - 1)
end
