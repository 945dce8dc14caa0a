publish(KEYS[1], ARGV[1])
