-- A page of the standings, from an offset or centred on a player. Returns its offset, the count
-- of lines, and the lines; or nil if that player has no line.
-- A rank counts the lines that are better now, so ranks close up after an erasure or a bar.
local tournament, numbers, entrants, withdrawn, rows, standings = unpack(KEYS)
local first, limit, around, is_contest = unpack(ARGV)
if around ~= '' then
  local rank = redis.call('ZREVRANK', standings, redis.call('HGET', numbers, around) or '')
  if not rank then return false end
  first = math.max(0, rank - math.floor(limit / 2))
end

local function best_equal_score(score, row)
  if score <= NO_PLACE then return NO_PLACE end
  if is_contest ~= '' then return math.ceil(score / 2 ^ 24) * 2 ^ 24 end
  local rank = cjson.decode(row).rank
  return rank and 1 - rank or score
end

local lines, flat = {}, redis.call('ZRANGE', standings, first, first + limit - 1, 'REV', 'WITHSCORES')
for i = 1, #flat, 2 do
  local number, score = flat[i], tonumber(flat[i + 1])
  local row = redis.call('HGET', rows, number)
  local better = redis.call('ZCOUNT', standings, string.format('(%.0f', best_equal_score(score, row)), '+inf')
  lines[#lines + 1] = {
    number, redis.call('HGET', entrants, number), row, better + 1, score > NO_PLACE and 1 or 0,
    redis.call('SISMEMBER', withdrawn, number), redis.call('HGET', tournament, 'back:' .. number) or 0,
  }
end
return { tonumber(first), redis.call('ZCARD', standings), lines }
