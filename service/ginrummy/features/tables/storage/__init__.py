"""How a game is kept in Redis."""
