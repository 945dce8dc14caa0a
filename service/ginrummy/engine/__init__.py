"""The rules of Gin Rummy. Pure: no I/O, no clock, no randomness but the game's seed."""
