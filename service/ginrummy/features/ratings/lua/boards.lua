-- Put a player where they belong on one season's boards: on neither if they are unranked.
local function list(skills, board, settled, unranked, id, settled_games)
  local skill = redis.call('HGET', skills, id)
  local rating, _, games = struct.unpack('>ddI4', skill or string.rep('\0', 20))
  if games == 0 or redis.call('ZSCORE', unranked, id) then
    redis.call('ZREM', board, id)
    return redis.call('ZREM', settled, id)
  end
  redis.call('ZADD', board, rating, id)
  if games >= tonumber(settled_games) then redis.call('ZADD', settled, rating, id) else redis.call('ZREM', settled, id) end
end
