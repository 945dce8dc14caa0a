"""Work that is done later: the queue, its dead letters, and the reconciler."""
