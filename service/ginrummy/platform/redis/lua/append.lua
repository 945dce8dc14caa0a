-- Add one entry to a work stream.
append(KEYS[1], ARGV[1], ARGV[2])
