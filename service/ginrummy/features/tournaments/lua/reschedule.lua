-- Have the director come back later, or at once if something has changed since it looked.
local tournament, director = unpack(KEYS)
local id, state, changes, later, soon = unpack(ARGV)
local now_state, now_changes = unpack(redis.call('HMGET', tournament, 'state', 'changes'))
if now_state == state then schedule(director, id, (now_changes or '0') == changes and later or soon) end
