"""The operations. A docstring's first paragraph is the summary, and the rest the description."""
