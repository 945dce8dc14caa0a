"""A game with people round it: opening it, moves, clocks and streams. Imports no other feature."""
