-- Take an erased player off the board. Their last rating stays for a while under another name,
-- for the games that they have just resigned, and so that those cannot put them back.
local skills, board, history, parting = unpack(KEYS)
local skill = redis.call('HGET', skills, ARGV[1]) or ''
redis.call('UNLINK', history)
redis.call('HDEL', skills, ARGV[1])
redis.call('ZREM', board, ARGV[1])
redis.call('SET', parting, skill, 'NX', 'EX', ARGV[2])
