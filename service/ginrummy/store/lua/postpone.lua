-- Set when a member of a schedule falls due. With a third argument, a sooner time stands.
local current = ARGV[3] and redis.call('ZSCORE', KEYS[1], ARGV[1])
if not current or tonumber(current) > tonumber(ARGV[2]) then schedule(KEYS[1], ARGV[1], ARGV[2]) end
