-- Store a tournament's next state, if its state is still the one that was read.
local tournament, games, rows, standings, barred, attempts, director = unpack(KEYS)
local id, expected, state, takes_entries, due_at, expires_at = unpack(ARGV)
if (redis.call('HGET', tournament, 'state') or '') ~= expected then return 0 end
redis.call('HSET', tournament, 'state', state, 'takes_entries', takes_entries)

-- The other arguments are triples: what to write, and two values.
for i = 7, #ARGV, 3 do
  local what, name, value = ARGV[i], ARGV[i + 1], ARGV[i + 2]
  if what == 'field' then
    redis.call('HSET', tournament, name, value)
  elseif what == 'game' then
    redis.call('RPUSH', games, value)
  elseif redis.call('HEXISTS', rows, name) == 1 then  -- an erased player's row stays gone
    if what == 'row' then redis.call('HSET', rows, name, value) else set_score(standings, barred, name, value) end
  end
end

if expires_at ~= '' then
  redis.call('UNLINK', attempts)
  for _, key in ipairs(KEYS) do
    if key ~= director then redis.call('PEXPIREAT', key, expires_at) end
  end
end
schedule(director, id, due_at)
return 1
