"""The routes of games, with their requests and replies."""
