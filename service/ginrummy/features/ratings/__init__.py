"""Ratings and leaderboards. A pool is an app's games under one preset."""
