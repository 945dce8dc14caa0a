"""The record of a finished game: making it, checking it, and telling it."""
