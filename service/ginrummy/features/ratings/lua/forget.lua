-- Take an erased player off the boards. Their last rating stays for a while under another name,
-- for the games that they have just resigned, and so that those cannot put them back.
-- Three more KEYS follow for each season. Returns 0 if the player has played in a later one.
local history, erased_rating, unranked, latest = unpack(KEYS)
local id, last_season, last_skill, kept_seconds = unpack(ARGV)
if (redis.call('HGET', latest, id) or '1') ~= last_season then return 0 end
redis.call('UNLINK', history)
for i = 5, #KEYS, 3 do
  redis.call('HDEL', KEYS[i], id)
  redis.call('ZREM', KEYS[i + 1], id)
  redis.call('ZREM', KEYS[i + 2], id)
end
redis.call('HDEL', latest, id)
redis.call('ZREM', unranked, id)
redis.call('SET', erased_rating, last_skill, 'NX', 'EX', kept_seconds)
return 1
