"""Real servers and a client, shared by the tests and the benchmarks."""
