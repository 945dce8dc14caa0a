-- The waiting game whose rating is nearest, among those that have waited long enough to accept
-- the difference. If there is none, the candidate is listed. Returns a game and when it was listed.
local queue, by_rating = unpack(KEYS)
local candidate, now, seconds_kept, rating, at_first, widening, waited, avoided = unpack(ARGV)
waited = tonumber(waited)
local best, best_gap, best_since
for _, near in ipairs({
  redis.call('ZRANGE', by_rating, rating, '+inf', 'BYSCORE', 'LIMIT', 0, 20, 'WITHSCORES'),
  redis.call('ZRANGE', by_rating, rating, '-inf', 'BYSCORE', 'REV', 'LIMIT', 0, 20, 'WITHSCORES'),
}) do
  for i = 1, #near, 2 do
    local since, gap = redis.call('ZSCORE', queue, near[i]), math.abs(near[i + 1] - rating)
    if since and near[i] ~= candidate and not string.find(avoided, near[i], 1, true) and (not best or gap < best_gap) then
      -- A game that looks for another to move to only takes an older one, so no two swap places.
      local is_older = now - since > waited or (now - since == waited and near[i] < candidate)
      if (waited < 0 or is_older) and gap <= at_first + widening * math.max(now - since, 0) / 1000 then
        best, best_gap, best_since = near[i], gap, since
      end
    end
  end
end
if best then return { best, best_since } end
if waited >= 0 then return false end
redis.call('ZADD', queue, now, candidate)
redis.call('ZADD', by_rating, rating, candidate)
for i = 1, 2 do redis.call('EXPIRE', KEYS[i], seconds_kept) end
return { candidate, now }
