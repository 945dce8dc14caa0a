"""Quick match: pairing strangers who ask for the same kind of game."""
