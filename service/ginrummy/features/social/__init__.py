"""Friends, blocks and reports."""
