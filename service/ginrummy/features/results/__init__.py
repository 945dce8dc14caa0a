"""The results feed: every ended game of an app exactly once, so that stakes can be settled."""
