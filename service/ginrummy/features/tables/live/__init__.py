"""Clients that follow a game as it is played."""
