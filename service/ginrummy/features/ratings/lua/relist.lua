-- Bring a player's place on one season's boards up to date.
local skills, board, settled, unranked = unpack(KEYS)
local id, settled_games = unpack(ARGV)
list(skills, board, settled, unranked, id, settled_games)
