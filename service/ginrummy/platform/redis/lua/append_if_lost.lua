-- Add an entry again if it is sure to be lost. To look for it would cost as much as the backlog.
-- So `awaited` notes the stream's end, and the entry is lost once all up to there has been done.
local stream, failing, awaited = unpack(KEYS)
local subject, body, kept_ms = unpack(ARGV)
for _, job in ipairs(redis.call('ZRANGE', failing, 0, -1)) do
  if string.find(job, subject, 1, true) then return end
end
if redis.call('XLEN', stream) > 0 then
  local noted_for, last = unpack(redis.call('HMGET', awaited, 'body', 'last'))
  if noted_for ~= body then
    local info = redis.call('XINFO', 'STREAM', stream)
    for i = 1, #info, 2 do
      if info[i] == 'last-generated-id' then last = info[i + 1] end
    end
    redis.call('HSET', awaited, 'body', body, 'last', last)
  end
  redis.call('PEXPIRE', awaited, kept_ms)
  if #redis.call('XRANGE', stream, '-', last, 'COUNT', 1) > 0 then return end
end
redis.call('DEL', awaited)
append(stream, subject, body)
