-- Note that some work failed, once: it waits for its next try, or with no time it is set aside.
-- It came from the stream, with an id, or else it had failed before, as `previous`.
local stream, failing, aside = unpack(KEYS)
local group, id, previous, failure, due_at, subject, body, cause = unpack(ARGV)
local held = id ~= '' and redis.pcall('XACK', stream, group, id) or redis.call('ZREM', failing, previous)
if held ~= 1 then return 0 end
if due_at ~= '' then
  redis.call('ZADD', failing, due_at, failure)
else
  redis.call('XADD', aside, '*', 'stream', stream, 'group', group, 'subject', subject, 'body', body, 'cause', cause)
end
return 1
