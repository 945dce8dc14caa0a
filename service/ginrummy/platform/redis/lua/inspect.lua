-- Only a script may ask what the user can run, without running it.
-- Returns Redis's version if it is too old, else the commands that this user cannot run.
if not redis.acl_check_cmd then
  local server = redis.pcall('INFO', 'server')
  return type(server) == 'string' and string.match(server, 'redis_version:(%S+)') or 'before 7'
end
local lacking = {}
for _, command in ipairs(cjson.decode(ARGV[1])) do
  local is_known, is_allowed = pcall(redis.acl_check_cmd, unpack(command))
  if not (is_known and is_allowed) then lacking[#lacking + 1] = command[1] end
end
return lacking
