"""Changing a game: moves, clocks, bots, and the commit that stores each change."""
